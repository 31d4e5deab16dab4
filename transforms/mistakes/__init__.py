"""Rules that find what is broken."""
