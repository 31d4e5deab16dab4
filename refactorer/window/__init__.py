"""What stands in the context window: the size of each output, and of a whole conversation."""
