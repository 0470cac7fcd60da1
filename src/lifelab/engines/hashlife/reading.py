"""Patterns and pictures from a tree, at a cost that follows their size and not the tree's."""

import numpy as np
from numpy.typing import NDArray

from lifelab.core.bitmap import Bitmap
from lifelab.core.box import Box
from lifelab.core.pattern import Pattern
from lifelab.core.quadtree import Quadtree, level_for
from lifelab.engines.bits import popcount
from lifelab.engines.hashlife.nodes import LEAF_LEVEL, Nodes
from lifelab.engines.hashlife.tree import Tree, distinct, populations, squares
from lifelab.engines.jit import kernel

_MOST_BITMAP_LEAVES = 2**14
_SHADED_LEVEL = 27  # up to here 255 times a population fits in 64 bits


def read(tree: Tree, box: Box) -> Pattern:
    part = box.overlap(tree.box)
    if part and squares(part, LEAF_LEVEL).area > _MOST_BITMAP_LEAVES:
        part = tree.bounds and part.overlap(tree.bounds)
    if part is None:
        return Pattern.empty(box)
    small = squares(part, LEAF_LEVEL).area <= _MOST_BITMAP_LEAVES
    return (_as_bitmap if small else _as_quadtree)(tree, part).framed(box)


def _as_bitmap(tree: Tree, box: Box) -> Pattern:
    """The leaves that meet a box."""
    frame = Box(*(side << LEAF_LEVEL for side in squares(box, LEAF_LEVEL)))
    lines = tree.store.lines(tree.grid(box, LEAF_LEVEL)).transpose(0, 2, 1)
    rows = np.ascontiguousarray(lines, "<u2").view(np.uint8).reshape(frame.height, -1)
    return Pattern(frame, Bitmap(rows, frame.width))


def _as_quadtree(tree: Tree, box: Box) -> Pattern:
    """Two by two nodes that cover a box."""
    level = min(level_for(max(box.width, box.height)), tree.level)
    cover, block = squares(box, level), np.zeros((2, 2), np.uint32)
    block[: cover.height, : cover.width] = tree.grid(box, level)
    leaves, links = distinct(tree.store, block.ravel(), level - LEAF_LEVEL)
    octets = tree.store.lines(leaves).astype("<u2").view(np.uint8).reshape(-1, 2, 8, 2)
    eighths = np.ascontiguousarray(octets.transpose(0, 1, 3, 2)).view("<u8").ravel()
    levels = [np.arange(len(eighths)), *links, np.arange(4)]
    body = Quadtree.build(eighths, [places.reshape(-1, 4).astype(np.int32) for places in levels])
    return Pattern.from_tree(body, cover.x << level, cover.y << level)


def render(tree: Tree, box: Box, zoom: int) -> NDArray[np.uint8]:
    picture = np.zeros((box.height, box.width), np.uint8)
    if part := box.overlap(squares(tree.box, zoom)):
        x, y, width, height = part.moved(-box.x, -box.y)
        shade = _shade_cells if zoom < LEAF_LEVEL else _shade_nodes
        picture[y : y + height, x : x + width] = shade(tree, part, zoom)
    return picture


def _shade_nodes(tree: Tree, pixels: Box, zoom: int) -> NDArray[np.uint8]:
    """Each pixel is a node, or holds a whole quadrant."""
    level = min(zoom, tree.level)
    grid = tree.grid(Box(*(side << level for side in pixels)), level)
    shades, live = np.zeros(grid.shape, np.uint8), grid != 0
    if zoom <= _SHADED_LEVEL:
        shades[live] = -(-255 * tree.store.count(grid[live], level) >> 2 * zoom)
    else:
        nodes, places = np.unique(grid[live], return_inverse=True)
        counts = populations(tree.store, nodes, level).astype(object)
        shades[live] = (-(-255 * counts >> 2 * zoom)).astype(np.uint8)[places]
    return shades


def _shade_cells(tree: Tree, pixels: Box, zoom: int) -> NDArray[np.uint8]:
    """Each leaf is several pixels."""
    grid = tree.grid(Box(*(side << zoom for side in pixels)), LEAF_LEVEL).copy()
    across = 16 >> zoom
    shades = np.zeros((across * grid.shape[0], across * grid.shape[1]), np.uint8)
    _shade_leaves(tree.store.table.rows["lines"], grid, zoom, shades)
    return shades[pixels.y % across :, pixels.x % across :][: pixels.height, : pixels.width]


@kernel
def _shade_leaves(
    lines: NDArray[np.uint16], grid: Nodes, zoom: int, shades: NDArray[np.uint8]
) -> None:
    side, across = 1 << zoom, 16 >> zoom
    for row in range(grid.shape[0]):
        for column in range(grid.shape[1]):
            leaf = grid[row, column]
            if leaf:
                for y in range(across):
                    pixels = shades[across * row + y, across * column :]
                    band = lines[leaf, side * y :]
                    for x in range(across):
                        live = 0
                        for line in range(side):
                            live += popcount(band[line] >> side * x & (1 << side) - 1)
                        pixels[x] = -(-255 * live >> 2 * zoom)
