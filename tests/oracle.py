"""Life as plainly as it can be written: the reference for every engine."""

import json
from collections import Counter
from pathlib import Path

from lifelab import Pattern
from lifelab.core.rule import LIFE

DATA = Path(__file__).parent / "data"
AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


def step(live, rule=LIFE):
    """The next generation of a set of (x, y) on the unbounded plane."""
    seen = Counter()
    for x, y in live:
        for place, (dx, dy) in enumerate(AROUND):
            seen[x - dx, y - dy] |= 256 >> place
    return {cell for cell, neighbourhood in seen.items() if rule.fate(neighbourhood)}


def run(live, generations, rule=LIFE, surface=None):
    if surface:
        ring = surface.box.grown(1)
        points = [(x, y) for x in range(-1, ring.right) for y in range(-1, ring.bottom)]
        shown = {point: surface.cell_at(*point) for point in points}
    for _ in range(generations):
        if surface:
            live = step({point for point, cell in shown.items() if cell in live}, rule)
            live = {point for point in live if shown.get(point) == point}
        else:
            live = step(live, rule)
    return live


def live_cells(pattern):
    return {(x, y) for x, y in pattern.cells().tolist()}


def picture(*rows):
    """A pattern from rows of . and O, all of which are its frame."""
    return Pattern.from_array([[cell == "O" for cell in row] for row in rows])


def rows_of(array):
    return ["".join(".O"[cell] for cell in row) for row in array]


def data(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))
