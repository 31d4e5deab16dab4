"""Rules on the order of a process's activities."""
