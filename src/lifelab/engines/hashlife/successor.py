"""The HashLife recursion, a batch of nodes at a time, on a stack that can be left and resumed.

The result of a node is its middle half, some generations later. To get it, take the nine
overlapping squares of half its size and get their results; join those into four squares and get
their results in turn; and join those. A node of level k so goes 2^(k-2) generations, its full
pace. For a shorter step the second round only takes the middles of the four squares.

Time goes on waiting for memory, and a plain recursion waits for one node after another. But
results of one level never depend on each other, so each level works on a whole batch of nodes at
once and their waits overlap. The stack is then one frame for each level.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from lifelab.engines.hashlife.instructions import prefetch
from lifelab.engines.hashlife.nodes import (
    BRANCH,
    LEAF,
    LEAF_LEVEL,
    PACE,
    RESULT,
    ROOM,
    Nodes,
    Table,
    Words,
    intern,
)
from lifelab.engines.hashlife.store import Store, Work
from lifelab.engines.jit import inline, kernel
from lifelab.engines.simd import Routine, call

BASE_LEVEL = LEAF_LEVEL + 1

# A frame: the size of its batch, how many parts that was split into, and how many have results.
_SIZE, _PARTS, _READY = 0, 1, 2
# Of a node's 16 grandchildren, numbered 4 * quarter + corner, the five squares between quarters.
_BETWEEN = np.array(
    [[1, 4, 3, 6], [2, 3, 8, 9], [3, 6, 9, 12], [6, 7, 12, 13], [9, 12, 11, 14]], np.uint64
)
# Of the nine squares, those five and then the quarters, the four that meet in each quarter.
_AROUND = np.array([[5, 0, 1, 2], [0, 6, 2, 3], [1, 2, 7, 4], [2, 3, 4, 8]], np.uint64)

_LARGEST_BATCH = 128
_FRAME_BYTES = 40  # for each node of a batch: itself and its nine parts
_WORK = 2**14  # nodes between two pauses


class _Stack(NamedTuple):
    frames: NDArray[np.int64]
    batches: Nodes
    parts: Nodes
    keys: Nodes
    key_words: Words  # the same memory as `keys`
    found: Nodes


class Successor:
    """The search for the result of one node, 2^exponent generations on."""

    def __init__(self, node: int, level: int, exponent: int, memory: int) -> None:
        width = max(1, min(memory // (level * _FRAME_BYTES), _LARGEST_BATCH))
        keys = np.empty((5 * width, 8), np.uint32)
        self._stack = _Stack(
            np.zeros((level + 1, 3), np.int64),
            np.empty((level + 1, width), np.uint32),
            np.empty((level + 1, 9 * width), np.uint32),
            keys,
            keys.view(np.uint64),
            np.empty(5 * width, np.uint32),
        )
        self._stack.frames[level, _SIZE], self._stack.batches[level, 0] = 1, node
        self._top, self._exponent = level, exponent

    def run(self, store: Store, base_case: Routine, keep: Nodes, depth: int) -> Work:
        """Work until the node has its result. The collector spares the nodes in `keep`."""
        level, needed = self._top, len(self._stack.keys)
        while level <= self._top:
            if store.room < needed:
                roots = np.concatenate([keep, *self._in_use(store, level)])
                yield from store.make_room(roots, needed, depth)
            yield from store.indexed()
            level = _run(store.table, self._stack, base_case.address, self._exponent, level)
            if level <= self._top:
                yield

    def _in_use(self, store: Store, lowest: int) -> list[Nodes]:
        frames, batches, parts = (array[lowest:] for array in self._stack[:3])
        batch = batches[np.arange(batches.shape[1]) < frames[:, [_SIZE]]]
        split = parts[np.arange(parts.shape[1]) < frames[:, [_PARTS]]]
        return [batch, split, store.table.fields[split, RESULT]]


@inline
def _pace(level: int, exponent: int) -> int:
    """A label, never 0, for how far a step takes the nodes of a level."""
    return min(level - 2, exponent) + 1


@inline
def _gather(fields: Nodes, stack: _Stack, level: int, pace: int) -> int:
    """Make the next parts that lack a result the batch of the level below, and give its size."""
    frame, parts, batch = stack.frames[level], stack.parts[level], stack.batches[level - 1]
    ready, end, size = uint64(frame[_READY]), uint64(frame[_PARTS]), uint64(0)
    while ready < end and size < uint64(len(batch)):
        node = parts[ready]
        ready += uint64(1)
        if (fields[node, PACE] != pace) & (node != 0):
            fields[node, PACE] = pace  # so that a second copy of it is passed over
            batch[size] = node
            size += uint64(1)
            for quarter in range(4):
                prefetch(fields, fields[node, quarter])
    for i in range(size):
        fields[batch[i], PACE] = 0  # this step may yet be dropped
    frame[_READY] = ready
    return int64(size)  # type: ignore[no-any-return]


@inline
def _split(fields: Nodes, batch: Nodes, size: int, keys: Nodes, parts: Nodes) -> None:
    """Keys for the five squares between each node's quarters. The quarters are its other parts."""
    for i in range(size):
        node = batch[i]
        for square in range(5):
            for corner in range(4):
                source = _BETWEEN[square, corner]
                quarter = fields[node, source >> uint64(2)]
                keys[uint64(5 * i + square), corner] = fields[quarter, source & uint64(3)]
        for corner in range(4):
            parts[uint64(5 * size + 4 * i + corner)] = fields[node, corner]


@inline
def _regroup(fields: Nodes, parts: Nodes, size: int, keys: Nodes) -> None:
    """Keys for the four squares made of the results of each node's nine parts."""
    for i in range(size):
        for square in range(4):
            for corner in range(4):
                source = int64(_AROUND[square, corner])
                place = 5 * i + source if source < 5 else 5 * size + 4 * i + source - 5
                keys[uint64(4 * i + square), corner] = fields[parts[uint64(place)], RESULT]


@kernel
def _run(table: Table, stack: _Stack, base_case: int, exponent: int, level: int) -> int:
    """Go on from the frame of a level until work or room runs out, and give the level reached."""
    fields, (frames, batches, all_parts, keys, key_words, found) = table.fields, stack
    leaf, branch = int64(LEAF), int64(BRANCH)  # literals would each compile their own `intern`
    rows, key_rows, work = fields.ctypes.data, keys.ctypes.data, _WORK
    while level < len(frames) and work > 0 and table.counters[ROOM] >= len(keys):
        frame, batch, parts = frames[level], batches[level], all_parts[level]
        size = frame[_SIZE]
        if frame[_READY] < frame[_PARTS]:
            wanted = _gather(fields, stack, level, _pace(level - 1, exponent))
            if wanted:
                level, work = level - 1, work - wanted
                frames[level, _SIZE], frames[level, _PARTS], frames[level, _READY] = wanted, 0, 0
        elif level > BASE_LEVEL and not frame[_PARTS]:
            _split(fields, batch, size, keys, parts)
            intern(table, key_words, 5 * size, branch, parts)
            frame[_PARTS], frame[_READY] = 9 * size, 0
        elif frame[_PARTS] == 9 * size and level - 2 <= exponent:
            _regroup(fields, parts, size, keys)
            intern(table, key_words, 4 * size, branch, parts)
            frame[_PARTS], frame[_READY] = 4 * size, 0
        else:
            if level == BASE_LEVEL:
                for i in range(size):
                    key_words[i, 0], key_words[i, 1] = (
                        table.words[batch[i], 0],
                        table.words[batch[i], 1],
                    )
                call(base_case, rows, key_rows, size, 1 << min(exponent, BASE_LEVEL - 2))
            elif frame[_PARTS] == 4 * size:
                for i in range(4 * size):
                    keys[i >> 2, i & 3] = fields[parts[i], RESULT]
            else:
                _regroup(fields, parts, size, keys)
                if level - 1 == BASE_LEVEL:
                    call(base_case, rows, key_rows, 4 * size, 0)
                else:
                    for i in range(4 * size):
                        for corner in range(4):
                            keys[i, corner] = fields[keys[i, corner], 3 - corner]
                intern(
                    table, key_words, 4 * size, leaf if level - 1 == BASE_LEVEL else branch, found
                )
                for i in range(4 * size):
                    keys[i >> 2, i & 3] = found[i]
            intern(table, key_words, size, leaf if level == BASE_LEVEL else branch, found)
            for i in range(size):
                fields[batch[i], RESULT], fields[batch[i], PACE] = found[i], _pace(level, exponent)
            level += 1
    return level
