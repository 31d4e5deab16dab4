"""What the rules about outputs share: where an output reaches the model, and how to trim one."""
