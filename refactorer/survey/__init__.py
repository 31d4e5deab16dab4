"""A reply's fields, laid out for a person to see and choose."""
