"""Saving a picture in the format that its file's ending names."""

from collections.abc import Callable, Iterable
from pathlib import Path

from lifelab import formats
from lifelab.core.errors import LifeError


def format_of(path: str | Path, known: Iterable[str]) -> str:
    """The file's ending without its dot, if it is one of those known."""
    if (format := Path(path).suffix.lower().removeprefix(".")) not in known:
        endings = " or ".join(f".{each}" for each in known)
        raise LifeError(f"cannot write {str(path)!r}: its name must end in {endings}")
    return format


def save_as(path: str | Path, **writers: Callable[[], bytes | str]) -> None:
    content = writers[format_of(path, writers)]()
    with formats.atomic(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
