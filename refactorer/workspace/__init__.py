"""The root, its settings, and the snapshot through which every read goes."""
