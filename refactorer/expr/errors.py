"""The error for DSL or template text that does not parse."""


class ExpressionError(Exception):
    def __init__(self, offset: int, message: str) -> None:
        super().__init__(message)
        self.offset = offset
        self.message = message
