"""Rules on what the model gets from an action."""
