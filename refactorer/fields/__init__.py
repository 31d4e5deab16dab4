"""A reply's fields: matching phrases to them, and the mappers that pick them."""
