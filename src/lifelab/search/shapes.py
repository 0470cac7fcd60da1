"""Clusters of cells, and a hash table that gives each distinct one a number.

A shape is a cluster's cells in reading order, counted from the first of them: one phase in one
orientation. Kernels enter shapes as they meet them. Python then works out, once, how each new shape
moves, and writes that beside it for the kernels to read.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lifelab.analysis.patch import Patch
from lifelab.analysis.period import Cycle
from lifelab.engines.jit import inline, kernel
from lifelab.search.arena import X_BITS

MAX_CELLS = 1 << 16  # in one list
MAX_SHAPES = 1 << 16  # past this many, or `MAX_POOL` cells, the table starts afresh
MAX_POOL = 1 << 20
UNSEEN, APERIODIC = 0, -1  # in place of a period

_X_MASK = (1 << X_BITS) - 1
_SLOTS = 4 * MAX_SHAPES

_TABLE = np.dtype(
    [
        # A shape's reach is the box that holds all its phases, for one who travels alongside.
        ("velocity", np.float64, (2 * MAX_SHAPES, 2)),
        ("reach", np.float64, (2 * MAX_SHAPES, 2, 2)),  # [shape, axis, low or high]
        ("count", np.int64),
        ("period", np.int32, 2 * MAX_SHAPES),
        ("start", np.int32, 2 * MAX_SHAPES),  # shape n is pool[start[n]:start[n + 1]]
        ("pool", np.int32, MAX_POOL + 2 * MAX_CELLS),
        ("slots", np.int32, _SLOTS),  # open addressing; a shape's number plus one
        # The cells being clustered. Each cluster is a linked list that starts at its first cell.
        ("cells", np.int32, MAX_CELLS),
        ("first", np.int32, MAX_CELLS),
        ("next", np.int32, MAX_CELLS),
    ]
)
Table: TypeAlias = Any


def new_table() -> Table:
    return np.zeros(1, _TABLE).view(np.recarray)[0]


@inline
def is_full(table: Table) -> bool:
    """If not, there is room for all that one more soup can bring."""
    return bool(table.count > MAX_SHAPES or table.start[table.count] > MAX_POOL)


@kernel
def cluster(table: Table, count: int, radius: int) -> None:
    """Link the listed cells that lie within `radius` of each other, across and down."""
    cells, first, oldest = table.cells, table.first, 0
    for i in range(count):
        first[i], table.next[i] = i, -1
        while cells[oldest] < cells[i] - (radius << X_BITS) - radius:
            oldest += 1
        root = i
        for j in range(oldest, i):
            if (cells[j] - cells[i] + radius) & _X_MASK <= 2 * radius:
                other = j
                while first[other] != other:
                    other = first[other]
                first[max(root, other)] = first[j] = root = min(root, other)
        first[i] = root
    for i in range(count):
        first[i] = first[first[i]]
    for i in range(count - 1, -1, -1):
        if first[i] != i:
            table.next[i], table.next[first[i]] = table.next[first[i]], i


@inline
def draft(table: Table, head: int) -> tuple[int, int]:
    """Copy a cluster to the end of the pool, skipping cells struck out as 0. Gives its hash and end."""
    end, origin, code, k = table.start[table.count], 0, 0, head
    while k >= 0:
        cell = table.cells[k]
        if cell:
            if not origin:
                origin = cell
            table.pool[end] = cell - origin
            code = (code + cell - origin + 1) * 0x2545F4914F6CDD1D
            end += 1
        k = table.next[k]
    return code, end


@kernel
def enter(table: Table, code: int, end: int) -> int:
    """The number of the drafted shape, which is the next number if the shape is new."""
    pool, start, slot = table.pool, table.start[table.count], code >> 40 & _SLOTS - 1
    while table.slots[slot]:
        shape = table.slots[slot] - 1
        known = table.start[shape]
        if table.start[shape + 1] - known == end - start:
            difference = 0
            for k in range(end - start):
                difference |= pool[known + k] ^ pool[start + k]
            if not difference:
                return int(shape)
        slot = slot + 1 & _SLOTS - 1
    table.count += 1
    table.slots[slot], table.start[table.count] = table.count, end
    return int(table.count - 1)


def patch_of(table: Table, shape: int) -> Patch:
    """A shape's cells, with the first at (0, 0)."""
    half = 1 << X_BITS - 1
    listed: NDArray[np.int32] = table.pool[table.start[shape] : table.start[shape + 1]]
    y, x = np.divmod(listed.astype(np.int64) + half, 1 << X_BITS)
    return Patch.from_cells(np.stack([x - half, y], axis=1))


def record(table: Table, shape: int, patch: Patch, cycle: Cycle | None) -> None:
    """Write down how a shape moves, given the cycle that starts with its patch."""
    table.period[shape] = cycle.period if cycle else APERIODIC
    if cycle and any(cycle.displacement):
        velocity = np.array(cycle.velocity, float)
        boxes = np.array([phase.box for phase in cycle.phases])
        corners = boxes[:, :2] + (patch.x, patch.y) - np.outer(range(cycle.period), velocity)
        table.velocity[shape] = velocity
        table.reach[shape] = np.stack([corners.min(axis=0), (corners + boxes[:, 2:]).max(axis=0)], 1)
