"""What refactor writes to disk: the journalled write, undo, the baseline and the checklist."""
