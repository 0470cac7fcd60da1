"""Every refusal is a `LifeError` whose message names the cause in one line."""


class LifeError(Exception):
    """Lifelab cannot do what was asked."""


class LimitError(LifeError):
    """The request is past a stated limit."""


class FormatError(LifeError):
    """A pattern file cannot be read. `line` counts from 1, where the fault has a line."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"line {line}: {message}")
        self.line = line
