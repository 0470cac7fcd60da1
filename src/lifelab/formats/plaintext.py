"""Pictures in text: `.cells` files, dblife's counted runs, and the grids that people type."""

import re
from collections.abc import Iterator

import numpy as np

from lifelab.core.errors import FormatError
from lifelab.core.memory import require
from lifelab.core.numbers import brief
from lifelab.formats import runlength
from lifelab.formats.document import Document
from lifelab.formats.heading import Heading, line_at, numbered

LIVE, DEAD = "Oo*#Xx@█■", "._·□-"
_MARK = f"[01{LIVE}{DEAD}]"
# A line that begins with # is a row if it holds nothing but cells.
_COMMENT = re.compile(r"^[ \t]*+(!.*|#(?![#. \t,_-]*+$).*)", re.MULTILINE)
_BARE_HASHES = re.compile(r"^#[# \t-]*+$", re.MULTILINE)
_CURSOR = re.compile(r"^(?:[0-9]*+[hjkl])*+@!", re.MULTILINE)
_COPIES = 8  # of the text, at the most, on its way to being cells
_GONE = "\0"  # stands for a comment, which is a line of the file but not a row
_STRANGER = re.compile(rf"[^0-9 \t\n,;{_GONE}{LIVE}{DEAD}]")


def read(text: str, memory: int | None) -> Document:
    require(_COPIES * len(text), "reading the picture", memory)
    heading = Heading()
    for _, match in numbered(_COMMENT, text):
        if match[1].startswith("#"):
            heading.add_hash_line(match[1])
        elif match[1].startswith("!Name:") and not heading.name:
            heading.name = match[1].removeprefix("!Name:")
        else:
            heading.add_comment(match[1][1:])
    rows = _CURSOR.sub("", _COMMENT.sub(_GONE, text))
    hash_comments = _GONE in rows and "!" not in text
    if "O" in rows or "*" in rows or (hash_comments and "." not in rows):
        rows = _BARE_HASHES.sub(_GONE, rows)
    if not (re.search(_MARK, rows) or text.lstrip().startswith("!")):
        _refuse(_STRANGER, rows)
        raise FormatError("there is no pattern: the file has no cells, and may be cut short")
    return heading.document(runlength.decode(_as_rle(rows), memory=memory))


def write(document: Document, memory: int | None) -> Iterator[str]:
    pattern = document.pattern.trimmed()
    size = f"plaintext of {brief(pattern.width)} by {brief(pattern.height)} cells"
    require(4 * pattern.frame.area, size, memory, "save it as RLE or macrocell (.mc)")
    name = [f"!Name: {document.name}"] if document.name else []
    yield "\n".join(name + [f"! {each}".rstrip() for each in document.comments] or ["!"]) + "\n"
    cells = np.pad(pattern.to_array(memory), ((0, 0), (0, 1)), constant_values=2)
    yield cells.tobytes().translate(bytes.maketrans(b"\0\1\2", b".O\n")).decode()


def _as_rle(rows: str) -> str:
    """The same cells as the body of an RLE, with each line where it was in the file."""
    _refuse(_STRANGER, rows)
    marks = dict.fromkeys(LIVE, "o") | dict.fromkeys(DEAD, "b") | {"\n": "$\n"}
    if any(mark in rows for mark in ".O*o"):  # digits are dblife's counts
        _refuse("[0-9](?![0-9.O*o])", rows)
    else:
        _refuse("[2-9]", rows)
        marks |= {"0": "b", "1": "o"}
    if _is_table(rows):
        rows = _untabled(rows)
    else:
        rows = _dedented(rows)
        _refuse(r"[,;]|\t(?= *+\S)", rows)
        marks |= {" ": "b"}
    return rows.translate(str.maketrans(marks)).replace(f"{_GONE}$", "").replace(_GONE, "")


def _is_table(rows: str) -> bool:
    """Whether commas or spaces only part the cells. With no other dead mark, a space is one."""
    if re.search(_MARK * 2, rows):
        return False
    spaced = re.search(rf"{_MARK}[ \t]++{_MARK}", rows) and re.search(f"[01{DEAD}]", rows)
    return bool(spaced) or "," in rows or ";" in rows


def _untabled(rows: str) -> str:
    commas = "," in rows or ";" in rows
    rows = rows.translate(str.maketrans(";", ",", " \t"))
    if commas:
        return re.sub(r"(?<![^,\n])(?=,)", ".", rows).replace(",", "")  # an empty field is dead
    first = re.search(f"{_MARK}+", rows)
    if odd := first and re.search(rf"(?m)^(?!.{{{len(first[0])}}}$){_MARK}", rows):
        raise FormatError("the rows of a table must be of one length", line_at(rows, odd.start()))
    return rows


def _refuse(form: re.Pattern[str] | str, rows: str) -> None:
    if found := re.search(form, rows):
        fault = f"this is not a pattern in any known format: unexpected {found[0]!r}"
        raise FormatError(fault, line_at(rows, found.start()))


def _dedented(rows: str) -> str:
    """Without the first row's indentation, if every row has it."""
    row = rf"([ \t]*+)[^\s{_GONE}]"
    first = re.search(f"(?m)^{row}", rows)
    indent = first[1][:200] if first else ""
    if not indent or re.search(f"(?m)^(?!{indent}){row}", rows):
        return rows
    return re.sub(f"(?m)^{indent}", "", rows)
