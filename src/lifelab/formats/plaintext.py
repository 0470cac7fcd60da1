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
_COMMENT = re.compile(r"^[ \t]*+(!.*|#(?![#. \t,_-]*+$).*)\n?", re.MULTILINE)
_BARE_HASHES = re.compile(r"^#[# \t-]*+$\n?", re.MULTILINE)
_CURSOR = re.compile(r"^(?:[0-9]*+[hjkl])*+@!", re.MULTILINE)
_STRANGER = re.compile(rf"[^0-9 \t\n,;{LIVE}{DEAD}]")
_GONE = "\0"  # stands for a comment, which is a line of the file but not a row


def read(text: str, memory: int | None) -> Document:
    heading = Heading()
    for _, match in numbered(_COMMENT, text):
        if match[1].startswith("#"):
            heading.add_hash_line(match[1])
        elif match[1].startswith("!Name:") and not heading.name:
            heading.name = match[1].removeprefix("!Name:")
        else:
            heading.add_comment(match[1][1:])
    rows = _CURSOR.sub("", _COMMENT.sub(_GONE, text))
    if any(mark in rows for mark in "O*"):
        rows = _BARE_HASHES.sub(_GONE, rows)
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

    def refusal(what: str, found: re.Match[str]) -> FormatError:
        line = line_at(rows, found.start()) + rows.count(_GONE, 0, found.start())
        return FormatError(f"this is not a pattern in any known format: {what}", line)

    if stranger := _STRANGER.search(rows.replace(_GONE, " ")):
        raise refusal(f"unexpected {stranger[0]!r}", stranger)
    marks = dict.fromkeys(LIVE, "o") | dict.fromkeys(DEAD, "b") | {"\n": "$\n", _GONE: "\n"}
    counted = any(mark in rows for mark in ".O*o")  # dblife; else digits are the cells themselves
    if not counted:
        marks |= {"0": "b", "1": "o"}
    if count := re.search(r"[0-9](?![0-9.O*o])" if counted else "[2-9]", rows):
        raise refusal(f"unexpected {count[0]!r}", count)
    spaced = not re.search(_MARK * 2, rows) and any(mark in rows for mark in f"01,;{DEAD}")
    if spaced:
        return rows.translate(str.maketrans(marks | dict.fromkeys(",;")))
    rows = _dedented(rows)
    if separator := re.search(r"[,;]|\t[ \t]*+[^\s]", rows):
        raise refusal(f"unexpected {separator[0][0]!r}", separator)
    return rows.translate(str.maketrans(marks | {" ": "b"}))


def _dedented(rows: str) -> str:
    first = re.search(rf"(?:^|[\n{_GONE}])([ \t]*+)[^\s{_GONE}]", rows)
    indent = first[1] if first else ""
    if indent and not re.search(rf"[\n{_GONE}](?!{indent})[ \t]*+[^\s{_GONE}]", rows):
        return re.sub(rf"(?:^|(?<=[\n{_GONE}])){indent}", "", rows)
    return rows
