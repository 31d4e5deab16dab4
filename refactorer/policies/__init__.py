"""Turns what a description states into a slot's settings: its validation rule and its fallback."""
