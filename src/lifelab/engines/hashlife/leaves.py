"""The base case: the middle 16 by 16 of four leaves, up to eight generations on."""

from functools import lru_cache

from lifelab.core.rule import Rule
from lifelab.engines import logic
from lifelab.engines.simd import Routine, Value, Variable, loop

_VECTORS, _LANES = 4, 8


@lru_cache(maxsize=32)
def base_case(rule: Rule) -> Routine:
    """A routine that replaces each key, the numbers of four leaves, by the cells of its result.

    The 32 lines of 32 cells are dealt out to four vectors like cards, so that the lines above and
    below those of one vector are, nearly always, simply the vectors before and after it.
    """

    def body(rows: Value, keys: Value, count: Value, generations: Value) -> None:
        with loop(keys, keys + 32 * count, 32) as key:
            nw, ne, sw, se = (
                rows.load(32 * key.load(4 * quarter, bits=32), lanes=16, bits=16)
                for quarter in range(4)
            )
            beside = [lane for y in range(16) for lane in (y, 16 + y)]
            north, south = nw.shuffle(beside, ne).view(32), sw.shuffle(beside, se).view(32)
            state = [Variable(north.shuffle(range(y, 32, _VECTORS), south)) for y in range(4)]
            with loop(0, generations):
                after = _step(rule, [vector.get() for vector in state])
                for vector, lines in zip(state, after, strict=True):
                    vector.set(lines)
            a, b, c, d = ((vector.get() >> 8).view(16) for vector in state)
            dealt = a.shuffle(range(32), b), c.shuffle(range(32), d)
            middle = [16 * (y % _VECTORS) + 2 * (y // _VECTORS) for y in range(8, 24)]
            key.store(0, dealt[0].shuffle(middle, dealt[1]))

    return Routine(body)


def _step(rule: Rule, vectors: list[Value]) -> list[Value]:
    """One generation. Wrong cells creep in from the edges, but never reach the middle."""
    rows = [logic.row(lines << 1, lines, lines >> 1) for lines in vectors]
    above, below = _rotated(rows[-1], -1), _rotated(rows[0], 1)
    return logic.step_rows(rule, [above, *rows, below])


def _rotated(row: logic.Row[Value], by: int) -> logic.Row[Value]:
    return logic.Row(*(word.shuffle([(i + by) % _LANES for i in range(_LANES)]) for word in row))
