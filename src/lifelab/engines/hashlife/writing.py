"""Edits. Nodes never change, so an edit makes new ones from the cells it touches up to the root."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifelab.core.box import Box
from lifelab.core.pattern import Pattern
from lifelab.core.quadtree import Quadtree, level_for
from lifelab.engines.hashlife import planting
from lifelab.engines.hashlife.nodes import LEAF_LEVEL, Nodes
from lifelab.engines.hashlife.store import Store
from lifelab.engines.hashlife.tree import Tree, distinct, squares
from lifelab.engines.protocol import Mode

Lines = NDArray[np.uint16]
Blend = Callable[[Lines, Lines], Lines]


def write(tree: Tree, pattern: Pattern, mode: Mode) -> Tree:
    if mode == "wipe" and (frame := pattern.frame.overlap(tree.box)):
        tree = _edited(tree, frame, _solid, frame, lambda old, mask: old & ~mask)
    if bounds := pattern.bounds:
        blend = np.bitwise_xor if mode == "xor" else np.bitwise_or
        tree = _edited(tree, bounds, _planted, pattern, blend)
    return tree


def copy(tree: Tree, store: Store) -> Tree:
    """The same cells in another store."""
    leaves, links = distinct(tree.store, tree.quadrants, tree.level - LEAF_LEVEL)
    return Tree(store, _grown(store, tree.store.lines(leaves), links), tree.level)


def _edited(
    tree: Tree, box: Box, plant: Callable[[Store, Any, Box], Nodes], source: object, blend: Blend
) -> Tree:
    """Blend the two by two nodes that cover a box with those that `plant` makes of a source."""
    store, level = tree.store, max(level_for(max(box.width, box.height)), LEAF_LEVEL)
    tree = tree.padded(max(level, level_for(max(-box.x, -box.y, box.right, box.bottom))))
    cover = squares(box, level)
    block = Box(cover.x << level, cover.y << level, 2 << level, 2 << level)
    new = plant(store, source, block).reshape(2, 2)[: cover.height, : cover.width]
    *above, (grid, part) = tree.grids(box, level)
    grid[part] = _blended(store, grid[part].ravel(), new.ravel(), level, blend).reshape(new.shape)
    for parents, part in reversed(above):
        height, width = parents[part].shape
        quarters = grid.reshape(height, 2, width, 2).transpose(0, 2, 1, 3).reshape(-1, 4)
        parents[part] = store.branches(quarters).reshape(height, width)
        grid = parents
    return Tree(store, grid.ravel(), tree.level).trimmed()


def _blended(store: Store, old: Nodes, new: Nodes, level: int, blend: Blend) -> Nodes:
    """Each old node blended with a new one. Only distinct pairs with new cells are followed."""
    if not old.any() and blend in (np.bitwise_or, np.bitwise_xor):
        return new
    descent = []
    while (touched := new != 0).any() and level >= LEAF_LEVEL:
        pairs = np.stack([old[touched], new[touched]], axis=1).view(np.uint64)
        pairs, places = np.unique(pairs.ravel(), return_inverse=True)
        descent.append((old.copy(), touched, places))
        old, new = pairs.view(np.uint32).reshape(-1, 2).T
        if level > LEAF_LEVEL:
            old, new = store.quarters(old).ravel(), store.quarters(new).ravel()
        level -= 1
    nodes = store.leaves(blend(store.lines(old), store.lines(new)))
    for height, (blended, touched, places) in enumerate(reversed(descent)):
        blended[touched] = (store.branches(nodes.reshape(-1, 4)) if height else nodes)[places]
        nodes = blended
    return nodes


def _planted(store: Store, pattern: Pattern, block: Box) -> Nodes:
    """The quarters of a square block that holds a pattern."""
    if not isinstance(pattern.body, Quadtree) and block.width <= planting.WIDEST:
        x, y, _, _ = pattern.frame.moved(-block.x, -block.y)
        return planting.plant(store, pattern.body, x, y, block.width)
    source: Quadtree = pattern.framed(block).to_tree()
    octets = source.leaves[source.branches[0]].astype("<u8").view(np.uint8).reshape(-1, 2, 2, 8)
    lines = octets[:, :, 0] | octets[:, :, 1].astype(np.uint16) << 8
    return _grown(store, lines.reshape(-1, 16), source.branches[1:-1])[source.branches[-1][-1]]


def _solid(store: Store, box: Box, block: Box) -> Nodes:
    """The quarters of a square block in which just the cells of a box are live.

    A node is known by the span of its columns and the span of its rows that are in the box, and a
    level has at most four spans each way: none, all, and those cut by the box's two edges.
    """
    x, y, width, height = box.moved(-block.x, -block.y)
    columns, across = _spans(x, x + width, block.width)
    rows, down = _spans(y, y + height, block.height)
    lines = [
        [(1 << right) - (1 << left) if top <= line < bottom else 0 for line in range(16)]
        for top, bottom in rows
        for left, right in columns
    ]
    links, count = [], len(columns)
    for sideways, upright in zip(across, down, strict=True):
        places = [[count * v + h for v in ns for h in we] for ns in upright for we in sideways]
        links.append(np.array(places))
        count = len(sideways)
    return _grown(store, np.array(lines, np.uint16), links[:-1])[links[-1][0]]


def _spans(start: int, stop: int, side: int) -> tuple[list[tuple[int, int]], list[list[list[int]]]]:
    """Halve a span down to leaves: their distinct spans, and each level's places in the next."""
    spans, links = [(start, stop)], []
    while (side := side // 2) >= 1 << LEAF_LEVEL:
        halves = [
            [(min(max(a - at, 0), side), min(max(b - at, 0), side)) for at in (0, side)]
            for a, b in spans
        ]
        spans = list({half for pair in halves for half in pair})
        links.append([[spans.index(half) for half in pair] for pair in halves])
    return spans, links[::-1]


def _grown(store: Store, lines: Lines, links: Sequence[NDArray[Any]]) -> Nodes:
    """The top nodes of trees given as leaves and, level by level, places in the level below."""
    nodes = store.leaves(lines)
    for places in links:
        nodes = store.branches(nodes[places])
    return nodes
