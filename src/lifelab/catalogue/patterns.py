"""The patterns of `patterns.toml`, by id, name or alias."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from lifelab import formats
from lifelab.core.box import Box
from lifelab.core.names import look_up
from lifelab.core.pattern import Pattern


@dataclass(frozen=True)
class Entry:
    """A named pattern, with the top left of its frame at (0, 0)."""

    id: str
    name: str
    aliases: tuple[str, ...]
    kind: str
    description: str
    pattern: Pattern


@cache
def entries() -> tuple[Entry, ...]:
    return tuple(
        Entry(
            id,
            table["name"],
            tuple(table.get("aliases", ())),
            table["kind"],
            table["description"],
            drawn(table),
        )
        for id, table in tables("patterns.toml").items()
    )


def entry(name: str) -> Entry:
    """The entry with that id, name or alias. An id wins over another pattern's alias."""
    return look_up("pattern", name, _names())


def tables(file: str) -> dict[str, Any]:
    return tomllib.loads((files("lifelab.catalogue") / file).read_text(encoding="utf-8"))


def drawn(table: dict[str, Any]) -> Pattern:
    pattern = formats.parse(table["rle"]).pattern
    return pattern.framed(Box(0, 0, *table["frame"])) if "frame" in table else pattern


@cache
def _names() -> dict[str, Entry]:
    others = {name: each for each in entries() for name in (*each.aliases, each.name)}
    return others | {each.id: each for each in entries()}
