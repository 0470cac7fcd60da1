"""How nodes lie in memory, and the kernels that find, index, mark and count them.

A node is a row of 32 bytes, known by its 32-bit number. A leaf fills its row with 16 by 16 cells,
a `uint16` for each line of cells with the leftmost in the lowest bit. A branch holds the numbers of
its quarters (nw, ne, sw, se), its remembered result, the pace of that result, and its population.
Row 0 is all zeros, and so serves as the empty square of every size.

The index is a hash table with linear probing. A slot holds a node's number in its low bits, its
kind in the top two, and bits of its hash in those between, so that few wrong rows are looked at.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32, uint64
from numpy.typing import NDArray

from lifelab.engines.hashlife.instructions import folded_product, popcount, prefetch
from lifelab.engines.jit import inline, kernel

Nodes = NDArray[np.uint32]
Words = NDArray[np.uint64]

LEAF_LEVEL = 4  # a node of level k is a square of side 2^k
COUNTED_LEVEL = 31  # up to here a population fits in a row
MOST_NODES = 2**30

RESULT, PACE = 4, 5  # of a row's 32-bit fields
POPULATION = 3  # of its 64-bit words
FREE, LEAF, BRANCH = 0, 1, 2  # kinds of row
ROOM, CURSOR, NUMBER_MASK = 0, 1, 2  # counters: free rows, where to seek one, a slot's number bits

_AHEAD = 64  # how many lookups wait for memory together
_SALT = tuple(
    np.uint64(salt)
    for salt in (0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F)
)


class Table(NamedTuple):
    """The arrays that kernels share. `fields` and `words` are two views of the same rows."""

    fields: Nodes
    words: Words
    kinds: NDArray[np.uint8]
    index: Nodes
    counters: NDArray[np.int64]
    hashes: Words


def scratch() -> Words:
    return np.empty(_AHEAD, np.uint64)


@inline
def _hash(keys: Words, row: int, kind: int) -> int:
    mixed = folded_product(keys[row, 0] ^ _SALT[0], keys[row, 1] ^ _SALT[1])
    if kind == LEAF:
        mixed ^= folded_product(keys[row, 2] ^ _SALT[2], keys[row, 3] ^ _SALT[3])
    return uint64(mixed * _SALT[0])  # type: ignore[no-any-return]


@inline
def _home(index: Nodes, hashed: int) -> int:
    """The first slot to try: the hash's top half, scaled to the size of the index."""
    return uint64((hashed >> uint64(32)) * uint64(len(index)) >> uint64(32))  # type: ignore[no-any-return]


@inline
def _after(index: Nodes, slot: int) -> int:
    return uint64(slot + uint64(1) if int64(slot) + 1 < len(index) else uint64(0))  # type: ignore[no-any-return]


@inline
def _tag(hashed: int, kind: int, mask: int) -> int:
    return uint32((uint32(hashed) >> 2 | kind << 30) & ~mask)  # type: ignore[no-any-return]


@kernel
def intern(table: Table, keys: Words, count: int, kind: int, found: Nodes) -> None:
    """Find or make the node for each key: a leaf's four words, or a branch's first two.

    There must be room for them all. Nearly every slot and row is a cache miss, so all the slots are
    asked for first, then the rows that they name, and only then is any key compared.
    """
    _, words, kinds, index, counters, hashes = table
    mask, cursor, made = uint32(counters[NUMBER_MASK]), uint64(counters[CURSOR]), 0
    tail = ~uint64(0) if kind == LEAF else uint64(0)
    for first in range(0, count, _AHEAD):
        size = min(_AHEAD, count - first)
        for i in range(size):
            hashes[i] = _hash(keys, uint64(first + i), kind)
            prefetch(index, _home(index, hashes[i]))
        for i in range(size):
            prefetch(words, index[_home(index, hashes[i])] & mask)
        for i in range(size):
            key = uint64(first + i)
            a, b, c, d = keys[key, 0], keys[key, 1], keys[key, 2] & tail, keys[key, 3] & tail
            slot, tag = _home(index, hashes[i]), _tag(hashes[i], kind, mask)
            while True:
                node = uint64(index[slot] ^ tag)
                if node <= mask:
                    rest = (words[node, 2] ^ c | words[node, 3] ^ d) & tail
                    if not (words[node, 0] ^ a | words[node, 1] ^ b | rest):
                        break
                elif not index[slot]:
                    while kinds[cursor]:
                        cursor += uint64(1)
                    node, made = cursor, made + 1
                    cursor += uint64(1)
                    words[node, 0], words[node, 1], words[node, 2], words[node, 3] = a, b, c, d
                    kinds[node], index[slot] = kind, tag | node
                    break
                slot = _after(index, slot)
            found[key] = node
    counters[CURSOR] = cursor
    counters[ROOM] -= made


@kernel
def enter(table: Table, start: int, stop: int) -> None:
    """Put the nodes of some rows into a new index. Results that were collected are forgotten."""
    fields, words, kinds, index, counters, hashes = table
    mask = uint32(counters[NUMBER_MASK])
    for first in range(start, stop, _AHEAD):
        size = min(_AHEAD, stop - first)
        for i in range(size):
            node = uint64(first + i)
            if kinds[node]:
                hashes[i] = _hash(words, node, int64(kinds[node]))
                prefetch(index, _home(index, hashes[i]))
                if kinds[node] == BRANCH and not kinds[fields[node, RESULT]]:
                    fields[node, RESULT] = fields[node, PACE] = 0
        for i in range(size):
            node = uint64(first + i)
            if kinds[node]:
                slot = _home(index, hashes[i])
                while index[slot]:
                    slot = _after(index, slot)
                index[slot] = _tag(hashes[i], int64(kinds[node]), mask) | node


@kernel
def mark(
    table: Table, kept: NDArray[np.uint8], stack: Nodes, height: int, links: int, work: int
) -> int:
    """Copy to `kept` the kind of each node that the stack's nodes lead to, for so much work.

    A branch's first `links` fields are followed. Gives the height of the stack that is left.
    """
    fields, kinds = table.fields, table.kinds
    while height and work:
        height, work = height - 1, work - 1
        node = stack[height]
        if not kept[node]:
            kept[node] = kinds[node]
            if kinds[node] == BRANCH:
                for link in range(links):
                    stack[height] = linked = fields[node, link]
                    prefetch(fields, linked)
                    height += not kept[linked]
    return height


@kernel
def count(fields: Nodes, words: Words, node: int, level: int) -> int:
    """The population of a node of up to `COUNTED_LEVEL`. Branches remember theirs."""
    total = 0
    if level == LEAF_LEVEL:
        for word in range(4):
            total += popcount(words[node, word])
    elif not node or words[node, POPULATION]:
        total = int64(words[node, POPULATION])
    else:
        for quarter in range(4):
            total += count(fields, words, int64(fields[node, quarter]), level - 1)
        words[node, POPULATION] = total
    return total


@kernel
def count_each(fields: Nodes, words: Words, nodes: Nodes, level: int, totals: Words) -> None:
    for i in range(len(nodes)):
        totals[i] = count(fields, words, int64(nodes[i]), level)
