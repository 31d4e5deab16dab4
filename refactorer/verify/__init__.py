"""Checks the claims of a fix, and compares two workspaces. It shares no rewriting code with the rules."""
