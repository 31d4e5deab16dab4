"""Token counts, and what a change saves."""
