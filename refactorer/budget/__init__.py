"""What fills the context window, turn by turn."""
