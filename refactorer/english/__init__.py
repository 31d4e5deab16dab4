"""Reads English: descriptions of slots, and instructions to the model."""
