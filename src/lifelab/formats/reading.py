"""From a file or text to a document. The format is told by content, never by a file's name."""

import os
import re
from collections.abc import Callable
from typing import BinaryIO

import webencodings

from lifelab.core.errors import FormatError
from lifelab.formats import apgcode, life105, life106, macrocell, mcell, plaintext, rle
from lifelab.formats.document import Document, regular
from lifelab.formats.files import read_bytes, unpacked
from lifelab.formats.heading import ANY_LINE, numbered

Reader = Callable[[str, int | None], Document]

# What comes along when a pattern is copied from a web page, a chat or a forum.
_OPENING_FENCE = re.compile(r"^[ \t]*+(?:```(?:\w*$)?|\[code\])", re.MULTILINE)
_BARE_RLE = re.compile(r"(?=.*?(?:[$!b]|[2-9]o))[0-9bo$.A \t]++(?:!.*)?")


def read(source: str | os.PathLike[str] | BinaryIO, memory: int | None = None) -> Document:
    """The pattern in a file or binary stream, of any known format, gzipped or not."""
    return parse(_text(read_bytes(source, memory), memory), memory)  # the bytes are let go first


def parse(text: str | bytes, memory: int | None = None) -> Document:
    """The pattern in a text, or in the bytes of a file."""
    decoded = regular(text) if isinstance(text, str) else _text(text, memory)
    if "\0" in decoded:
        raise FormatError("this is binary data, not a pattern in any known format")
    if ("```" in decoded or "[code]" in decoded) and _OPENING_FENCE.search(decoded):
        decoded = _OPENING_FENCE.sub("", decoded).replace("```", "").replace("[/code]", "")
    return _reader(decoded)(decoded, memory)


def _text(data: bytes, memory: int | None) -> str:
    return regular(webencodings.decode(unpacked(data, memory), "utf-8")[0])


def _reader(text: str) -> Reader:
    if not (opening := re.search(r"\S", text)):
        raise FormatError("there is no pattern: the file is empty")
    first = text[opening.start() : opening.start() + 100]
    if first.startswith("<"):
        raise FormatError("this is a web page (HTML or XML), not a pattern; save the raw file")
    if first.startswith("[M2]"):
        return macrocell.read
    if first.startswith("#MCell"):
        return mcell.read
    if rle.HEADER_START.search(text):
        return rle.read
    lines = (match[0].rstrip() for _, match in numbered(ANY_LINE, text))
    content = next((line for line in lines if not line.startswith("#")), "")
    if first.startswith("#Life") or (re.search(r"^#P\b", text, re.M) and "$" not in content):
        return life106.read if "1.06" in first[:12] or content[-1:].isdigit() else life105.read
    if re.match(life106.PAIR, content) and re.search("[2-9-]", text):
        return life106.read
    if apgcode.CODE.fullmatch(content):
        return _read_apgcode
    return rle.read if _BARE_RLE.fullmatch(content) else plaintext.read


def _read_apgcode(text: str, memory: int | None) -> Document:
    return Document(apgcode.decode(text.strip(), memory), name=text.strip())
