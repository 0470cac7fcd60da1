"""Stepping: a vector routine for one tile, and the loop over the tiles that are due."""

from functools import lru_cache, partial, reduce
from operator import or_

import numpy as np

from lifelab.core.rule import Rule
from lifelab.engines import logic
from lifelab.engines.jit import inline, kernel
from lifelab.engines.simd import Routine, Value, call
from lifelab.engines.tiles.pool import (
    LANES,
    NOWHERE,
    ROW,
    SIDE,
    TILE_SIZE,
    VECTORS,
    Pool,
    claim_links,
    is_full,
    reached,
    wake,
)


@lru_cache(maxsize=64)
def routines(rule: Rule) -> tuple[Routine, Routine]:
    """The routines that compute a tile's even phase and its odd phase."""
    return Routine(partial(_step_tile, rule, 0)), Routine(partial(_step_tile, rule, 1))


def _step_tile(
    rule: Rule, phase: int, tile: Value, beside: Value, vertical: Value, corner: Value
) -> Value:
    """Compute a phase from the addresses of a tile and its links.

    The result has a bit for each column that changed, and above those the same for the rim's rows.
    """
    own, other = _rows(1 - phase, tile, vertical), _rows(1 - phase, beside, corner)
    rows = [
        logic.row(a, a >> 1 | b << SIDE - 1, a >> 2 | b << SIDE - 2)
        if phase
        else logic.row(a << 2 | b >> SIDE - 2, a << 1 | b >> SIDE - 1, a)
        for a, b in zip(own, other, strict=True)
    ]
    changes = []
    for number, cells in enumerate(logic.step_rows(rule, rows)):
        changes.append(cells ^ _load(tile, phase, number))
        tile.store(_offset(phase, number), cells)
    top, bottom = changes[0] | changes[1], changes[-2] | changes[-1]
    rim_columns = bottom.lane(LANES - 1) if phase else top.lane(0)
    return _merge_lanes(reduce(or_, changes[2:-2], top | bottom)) | rim_columns << SIDE


def _rows(phase: int, tile: Value, vertical: Value) -> list[Value]:
    """A phase's vectors, with two more that reach two rows into the tile below or above."""
    vectors = [_load(tile, phase, number) for number in range(VECTORS)]
    if phase == 0:
        up = range(1, LANES + 1)
        return vectors + [vectors[n].shuffle(up, _load(vertical, phase, n)) for n in (0, 1)]
    down, last = range(LANES - 1, 2 * LANES - 1), (VECTORS - 2, VECTORS - 1)
    return [_load(vertical, phase, n).shuffle(down, vectors[n]) for n in last] + vectors


def _offset(phase: int, number: int) -> int:
    return (phase * VECTORS + number) * LANES * SIDE // 8


def _load(tile: Value, phase: int, number: int) -> Value:
    return tile.load(_offset(phase, number), LANES, SIDE)


def _merge_lanes(vector: Value) -> Value:
    for half in LANES // 2, LANES // 4, LANES // 8:
        vector = vector.shuffle(range(half)) | vector.shuffle(range(half, 2 * half))
    return vector.lane(0)


@kernel
def run(
    pool: Pool, even: int, odd: int, phase: int, generations: int, work: int
) -> tuple[int, int]:
    """Step on from `phase` until the generations have passed, so many tiles have been computed,
    all tiles sleep, or the pool is full. Gives the generations passed and the tiles computed.

    It may stop in mid-generation: the newer phase is whole, and the queues hold what is left.
    """
    first, passed, done = pool.tiles.ctypes.data, 0, 0
    while passed < generations and pool.queued[0] + pool.queued[1] and not is_full(pool):
        new = 1 - phase
        routine, waiting, woken = odd if new else even, pool.queued[new], pool.queued[phase]
        stop = max(0, waiting - (work - done))
        # Taking the queue from its end starts on the tiles that are still in the cache.
        while waiting > stop:
            waiting -= 1
            number = np.uint32(pool.queues[new, np.uint64(waiting)])
            tile = pool.tiles[number]
            tile.due[new] = False
            beside, vertical, corner = _links(pool, number, new)
            changes = call(
                routine,
                first + number * TILE_SIZE,
                first + beside * TILE_SIZE,
                first + vertical * TILE_SIZE,
                first + corner * TILE_SIZE,
            )
            needed = reached(new, changes & ROW, changes >> SIDE)
            if (
                (needed[0] & (beside == NOWHERE))
                | (needed[1] & (vertical == NOWHERE))
                | (needed[2] & (corner == NOWHERE))
            ):
                claim_links(pool, number, new, needed)
                beside, vertical, corner = _links(pool, number, new)
                if is_full(pool):
                    stop = waiting
            woken = wake(pool, number, phase, woken, changes != 0)
            woken = wake(pool, beside, phase, woken, needed[0])
            woken = wake(pool, vertical, phase, woken, needed[1])
            woken = wake(pool, corner, phase, woken, needed[2])
        done += pool.queued[new] - waiting
        pool.queued[new], pool.queued[phase] = waiting, woken
        if waiting:
            break
        phase, passed = new, passed + 1
    return passed, done


@inline
def _links(pool: Pool, number: int, phase: int) -> tuple[int, int, int]:
    links = pool.tiles[number].links
    return np.uint32(links[phase, 0]), np.uint32(links[phase, 1]), np.uint32(links[phase, 2])
