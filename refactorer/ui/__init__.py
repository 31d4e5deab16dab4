"""The workbench: a thin front on the engine, in the browser."""
