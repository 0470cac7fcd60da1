"""Stepping: a vector routine for one tile, and the loop over the tiles that are due."""

from functools import lru_cache, partial, reduce
from operator import or_

from lifelab.core.rule import Rule
from lifelab.engines import logic
from lifelab.engines.jit import kernel
from lifelab.engines.simd import Routine, Value, call, loop
from lifelab.engines.tiles.pool import (
    LANES,
    ROW,
    SIDE,
    TILE,
    TILE_SIZE,
    VECTORS,
    Pool,
    claim_links,
    reached,
    wake_round,
)

_LINKS = TILE.fields["links"][1]  # type: ignore[index]
_NUMBER_SIZE = 4


@lru_cache(maxsize=64)
def routines(rule: Rule) -> tuple[Routine, Routine]:
    """The routines that compute the even phase of a batch of tiles, and the odd phase."""
    return Routine(partial(_step_batch, rule, 0)), Routine(partial(_step_batch, rule, 1))


def _step_batch(
    rule: Rule, phase: int, tiles: Value, numbers: Value, count: Value, changes: Value
) -> None:
    with loop(0, count) as i:
        tile = tiles + TILE_SIZE * numbers.load(_NUMBER_SIZE * i, bits=32)
        links = [tile.load(_LINKS + _NUMBER_SIZE * (3 * phase + n), bits=32) for n in range(3)]
        linked = [tiles + TILE_SIZE * link for link in links]
        changes.store(8 * i, _step_tile(rule, phase, tile, *linked))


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
    passed = done = 0
    while passed < generations and done < work and pool.queued[0] + pool.queued[1]:
        new = 1 - phase
        room = (len(pool.tiles) - pool.used[0]) // 3  # each tile may call for its three links
        count = min(pool.queued[new], len(pool.changes), work - done, room)
        if not room:
            break
        # Taking the queue from its end starts on the tiles that are still in the cache.
        pool.queued[new] -= count
        batch = pool.queues[new, pool.queued[new] :]
        tiles, changes = pool.tiles.ctypes.data, pool.changes.ctypes.data
        call(odd if new else even, tiles, batch.ctypes.data, count, changes)
        length = pool.queued[phase]
        for i in range(count):
            number, changed = batch[i], pool.changes[i]
            pool.tiles[number].due[new] = False
            needed = reached(new, changed & ROW, changed >> SIDE)
            claim_links(pool, number, new, needed)
            length = wake_round(pool, number, new, length, changed != 0, needed)
        pool.queued[phase] = length
        done += count
        if not pool.queued[new]:
            phase, passed = new, passed + 1
    return passed, done
