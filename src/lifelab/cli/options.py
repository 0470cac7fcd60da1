"""The arguments and options that several commands share, as types to annotate parameters with."""

import re
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated, NamedTuple

from typer import Argument, Option

from lifelab.core.errors import LifeError
from lifelab.core.numbers import parse_count


class Pair(NamedTuple):
    across: int
    down: int


def count(text: str | int) -> int:
    """`1000`, `1e9` or `2^40`. Typer passes an option's default through here as well."""
    return parse_count(str(text))


def size(text: str) -> Pair:
    if not (sides := re.fullmatch(r"\s*([0-9]{1,20})(?: *[xX×,] *([0-9]{1,20}))?\s*", text)):  # noqa: RUF001
        raise LifeError(f"{text[:40]!r} is not a size; write it like 89x55")
    return Pair(int(sides[1]), int(sides[2] or sides[1]))


def position(text: str) -> Pair:
    if not (place := re.fullmatch(r"\s*([-+]?)([^,]+), *([-+]?)([^,]+)", text)):
        raise LifeError(f"{text[:40]!r} is not a position; write it like 20,-5")
    x, y = (parse_count(place[i + 1]) * (-1 if place[i] == "-" else 1) for i in (1, 3))
    return Pair(x, y)


def destination(text: str) -> Path:
    """A file to write at the end of a job, refused now if that would fail then."""
    path = Path(text)
    if path.is_dir():
        raise LifeError(f"cannot write {text!r}: it is a folder")
    try:
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise LifeError(f"cannot write {text!r}: {error.strerror}") from None
    return path


SOURCE_HELP = (
    "A pattern file, a name from `lifelab patterns`, an apgcode, pattern text, "
    "`-` for standard input, or `random`."
)
Source = Annotated[str, Argument(metavar="SOURCE", help=SOURCE_HELP, show_default=False)]
Json = Annotated[bool, Option("--json", help="Print one JSON value, for programs.")]
Generations = Annotated[
    int | None,
    Option("--generations", "-g", parser=count, metavar="N", help="Such as 1000, 1e9 or 2^40."),
]
RuleName = Annotated[
    str | None,
    Option("--rule", metavar="RULE", help="Such as B36/S23 or HighLife, if not the source's own."),
]
