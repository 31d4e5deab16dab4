"""The engine behind the `refactor` command. Only `__version__` is public."""

__version__ = "0.1.0"
__all__ = ["__version__"]
