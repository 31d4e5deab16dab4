"""Reads an instruction to the model: the fields that it selects, and the rest."""
