"""The error that bad input raises, whichever way it came in."""


class InputError(ValueError):
    """Input that cannot be studied. The message names the cause, and `field` the setting."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
