"""Listed or packed cells straight into nodes, several times quicker than by way of a `Quadtree`.

The places of the leaves are put in Z order, by interleaving the bits of x and y. Then siblings are
neighbours at every level: a place's last two bits say which quarter it is, and the rest its parent.
"""

import numpy as np
from numpy.typing import NDArray

from lifelab.core.bitmap import Bitmap
from lifelab.core.box import Box
from lifelab.core.celllist import CellList
from lifelab.engines.hashlife.nodes import LEAF_LEVEL, Nodes
from lifelab.engines.hashlife.store import Store
from lifelab.engines.hashlife.tree import squares

WIDEST = 1 << LEAF_LEVEL + 31  # the side of the largest block whose places fit an integer
_SIDE = 1 << LEAF_LEVEL
_SPREADS = [(1 << n, (2**64 - 1) // (2 ** (1 << n) + 1)) for n in reversed(range(5))]

Integers = NDArray[np.int64]
Leaves = tuple[Integers, NDArray[np.uint16]]  # places in order, and the lines of each leaf


def plant(store: Store, body: Bitmap | CellList, x: int, y: int, side: int) -> Nodes:
    """The quarters of a block that holds all the live cells of a body placed at (x, y)."""
    places, lines = _packed(body, x, y) if isinstance(body, Bitmap) else _listed(body, x, y)
    nodes = store.leaves(lines)
    for _ in range(LEAF_LEVEL + 1, side.bit_length() - 1):
        places, quarters = _gathered(places, nodes)
        nodes = store.branches(quarters)
    return _gathered(places, nodes)[1].ravel()


def _gathered(places: Integers, nodes: Nodes) -> tuple[Integers, Nodes]:
    """The places of some nodes' parents, and the quarters of each."""
    parents = places >> 2
    distinct = parents[np.append(parents[:-1] != parents[1:], True)]
    quarters = np.zeros((len(distinct), 4), np.uint32)
    quarters[distinct.searchsorted(parents), places & 3] = nodes
    return distinct, quarters


def _listed(cells: CellList, left: int, top: int) -> Leaves:
    x, y = (cells.points + np.array([left, top])).T
    places, owner = np.unique(_z_order(x // _SIDE, y // _SIDE), return_inverse=True)
    lines = np.zeros((len(places), _SIDE), np.uint16)
    np.bitwise_or.at(lines, (owner, y % _SIDE), (1 << x % _SIDE).astype(np.uint16))
    return places, lines


def _packed(bitmap: Bitmap, left: int, top: int) -> Leaves:
    cover = squares(Box(left, top, bitmap.width, bitmap.height), LEAF_LEVEL)
    rows = bitmap.window(Box(*(_SIDE * each for each in cover)).moved(-left, -top)).rows
    grid = np.ascontiguousarray(rows).view("<u2").reshape(cover.height, _SIDE, cover.width)
    y, x = np.nonzero(np.bitwise_or.reduce(grid, axis=1))
    places = _z_order(x + cover.x, y + cover.y)
    order = places.argsort()
    return places[order], grid[y[order], :, x[order]]


def _z_order(x: Integers, y: Integers) -> Integers:
    both = np.stack([x, y])
    for shift, mask in _SPREADS:
        both = (both | both << shift) & mask
    return both[0] | both[1] << 1  # type: ignore[no-any-return]
