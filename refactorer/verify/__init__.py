"""Runs a plugin before and after a change. Shares no code with the rules that rewrite it."""
