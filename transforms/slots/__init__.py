"""Rules on slots and their descriptions."""
