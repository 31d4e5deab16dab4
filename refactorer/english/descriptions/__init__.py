"""Reads a slot's description as clauses, and the constraints that they state."""
