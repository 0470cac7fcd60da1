"""The objects on a finite surface, where one may lie across a glued edge."""

import numpy as np
from numpy.typing import NDArray

from lifelab.analysis.ash import NO_CELLS, Flock
from lifelab.analysis.clusters import REACH, Indices, cluster, difference
from lifelab.analysis.heartbeat import beat
from lifelab.analysis.objects import Object, members, object_by_object, require_analysable
from lifelab.analysis.patch import Cells
from lifelab.analysis.period import MAX_PERIOD
from lifelab.analysis.sieve import Sieve
from lifelab.core.pattern import Pattern
from lifelab.core.surface import Surface
from lifelab.universe.universe import Universe

MARGIN = 128  # cells unfolded past each edge, so the most that an object may overhang


def objects_on(surface: Surface, universe: Universe, period: int) -> list[Object]:
    """The objects of a grid that repeats with a period. The universe is run through it once.

    Whatever does not carry on just as it would on the plane is one last object, with no apgcode.
    """
    live = universe.pattern.cells(universe.memory)
    flocks = [_once_each(flock, surface) for flock in _unfolded(surface, universe, period)]
    for age in range(1, period + 1):
        beat()
        if not (flocks := [flock for flock in flocks if len(flock.places)]):
            break
        universe.step()
        now = _flat(universe.pattern.cells(universe.memory), surface)
        flocks = [
            Flock(flock.cycle, flock.places[_among(now, _folded(flock, age, surface)).all(axis=1)])
            for flock in flocks
        ]
    objects = [each for flock in flocks for each in members(flock, 0, (0, 0))]
    taken = [np.divmod(np.unique(_folded(f, 0, surface)), surface.width)[::-1] for f in flocks]
    rest = difference(live, np.concatenate([NO_CELLS, *(np.stack(xy, axis=1) for xy in taken)]))
    if len(rest):
        objects.append(Object(None, None, period, (0, 0), Pattern.from_cells(rest)))
    return objects


def _unfolded(surface: Surface, universe: Universe, period: int) -> tuple[Flock, ...]:
    """The objects in a window on the grid and its copies, but for those that its rim may cut."""
    window = surface.box.grown(min(MARGIN, 8 + max(surface.width, surface.height)))
    pattern = universe.read(window)
    require_analysable(pattern, universe.memory)
    cells = pattern.cells(universe.memory)
    labels, inner = cluster(cells), window.grown(-REACH)
    on_rim = ((cells < (inner.x, inner.y)) | (cells >= (inner.right, inner.bottom))).any(axis=1)
    sieve = Sieve(universe.rule, min(max(period, 64), MAX_PERIOD), 24)
    sifted = sieve.partial(cells[~np.isin(labels, labels[on_rim])], 0, failures=len(cells))
    return object_by_object(sifted[0]).flocks if sifted else ()


def _once_each(flock: Flock, surface: Surface) -> Flock:
    """Of the copies of an object, keep the one whose first cell on the grid is really there."""
    cells = flock.places[:, None] + flock.cycle.phases[0].cells()
    folded = _folded(flock, 0, surface)
    real = ((cells >= 0) & (cells < (surface.width, surface.height))).all(axis=2)
    first = folded == folded.min(axis=1, keepdims=True)
    return Flock(flock.cycle, flock.places[(real & first).any(axis=1)])


def _folded(flock: Flock, age: int, surface: Surface) -> Indices:
    """The flat index on the grid of each cell of each object."""
    cells = flock.places[:, None] + flock.cycle.at(age).cells()
    return surface.fold(cells[..., 0], cells[..., 1])


def _flat(cells: Cells, surface: Surface) -> Indices:
    return cells[:, 1] * surface.width + cells[:, 0]


def _among(ordered: Indices, wanted: Indices) -> NDArray[np.bool_]:
    return ordered.searchsorted(wanted, "left") < ordered.searchsorted(wanted, "right")
