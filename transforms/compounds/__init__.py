"""Rules on compound actions."""
