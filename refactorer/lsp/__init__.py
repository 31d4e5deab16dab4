"""The language server: a thin front on the engine."""
