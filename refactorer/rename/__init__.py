"""Renames a slot, an output key, an input, an action or a path, wherever it is used."""
