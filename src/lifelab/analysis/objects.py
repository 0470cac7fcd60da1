"""Separating a pattern that has settled into its objects."""

from collections.abc import Iterator
from dataclasses import dataclass

from lifelab.analysis.apgcode import apgcode_of
from lifelab.analysis.ash import Ash, Flock
from lifelab.analysis.names import name_of
from lifelab.analysis.patch import Cells
from lifelab.analysis.period import MAX_PERIOD
from lifelab.analysis.pseudo import pieces
from lifelab.analysis.sieve import Sieve
from lifelab.core.errors import LimitError
from lifelab.core.pattern import Pattern
from lifelab.core.rule import LIFE, Rule

MAX_SPAN = 2**40  # times of flight are reckoned in floating point, which is exact enough to here
MAX_REACH = 192  # how far apart the parts of one object are looked for


@dataclass(frozen=True, slots=True)
class Object:
    """A still life, oscillator or spaceship. `pattern` is its cells, where they lie.

    There is no apgcode for something that repeats only thanks to the edges of a finite surface.
    """

    apgcode: str | None
    name: str | None
    period: int
    displacement: tuple[int, int]
    pattern: Pattern


def separate(
    pattern: Pattern, rule: Rule | str = LIFE, max_period: int = MAX_PERIOD
) -> list[Object] | None:
    """The objects of a pattern on the plane, with pseudo-objects split as apgsearch splits them.

    None unless it already consists of things that repeat within `max_period` and will never meet.
    """
    pattern = pattern.trimmed()
    ash = Sieve(Rule.parse(rule), max_period, MAX_REACH).final(cells_of(pattern), 0)
    return ash and objects_of(ash, 0, (pattern.frame.x, pattern.frame.y))


def cells_of(pattern: Pattern, memory: int | None = None) -> Cells:
    """The live cells, from the top left of the frame."""
    if max(pattern.width, pattern.height) > MAX_SPAN:
        raise LimitError("analysis is limited to patterns at most 2^40 cells across")
    return pattern.offsets(memory)


def flocks_of(ash: Ash) -> Iterator[Flock]:
    """The ash object by object, rather than cluster by cluster."""
    for cycle, places in ash.flocks:
        yield from (Flock(piece, places + (x, y)) for piece, x, y in pieces(cycle))


def objects_of(ash: Ash, generation: int, origin: tuple[int, int] = (0, 0)) -> list[Object]:
    """The objects at a generation, where the ash's coordinates count from `origin`."""
    found = []
    for cycle, places in flocks_of(ash):
        code = apgcode_of(cycle)
        kind = code, name_of(code, ash.rule), cycle.period, cycle.displacement
        first = cycle.at(generation - ash.generation).pattern().moved(*origin)
        found += [
            Object(*kind, Pattern(first.frame.moved(x, y), first.body)) for x, y in places.tolist()
        ]
    return found
