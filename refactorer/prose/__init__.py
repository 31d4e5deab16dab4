"""Words, sentences and quantities, for the rules that read English."""
