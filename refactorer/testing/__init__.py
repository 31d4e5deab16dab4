"""Runs the builder's tests, and records a plugin's first ones."""
