"""The period and displacement of a small pattern that is alone on the plane."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import numpy as np

from lifelab.analysis.patch import Cells, Patch
from lifelab.core.orientation import Orientation
from lifelab.core.rule import Rule

MAX_PERIOD = 4096  # searched for unless the caller says otherwise
MAX_FILM = 2**28  # the most cells, live or dead, in all the phases of one cycle

Velocity = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class Glide:
    """After `generations` a pattern is itself again, in another orientation."""

    generations: int
    orientation: Orientation
    shift: tuple[int, int]  # of the top left of its box


@dataclass(frozen=True)
class Cycle:
    """Every phase of a still life, oscillator or spaceship. The first has its box at the origin."""

    rule: Rule
    phases: tuple[Patch, ...]
    displacement: tuple[int, int]

    @property
    def period(self) -> int:
        return len(self.phases)

    @cached_property
    def velocity(self) -> Velocity:
        dx, dy = self.displacement
        return Fraction(dx, self.period), Fraction(dy, self.period)

    def at(self, generation: int) -> Patch:
        """At any generation, before or after the first phase."""
        laps, phase = divmod(generation, self.period)
        return self.phases[phase].moved(laps * self.displacement[0], laps * self.displacement[1])

    @cached_property
    def envelope(self) -> Patch:
        """Every cell that is ever live, as seen by someone who keeps pace in whole cells."""
        dx, dy = self.displacement
        return Patch.union(
            phase.moved(-(t * dx // self.period), -(t * dy // self.period))
            for t, phase in enumerate(self.phases)
        )

    @cached_property
    def envelope_cells(self) -> Cells:
        return self.envelope.cells()

    @cached_property
    def glide(self) -> Glide | None:
        """The first return to the same cells turned or reflected, if that precedes the period."""
        first = self.phases[0].array()
        for part in (4, 2):
            if self.period % part == 0:
                later = self.phases[self.period // part]
                for orientation in sorted(self.rule.symmetries, key=_reflections_first):
                    if np.array_equal(orientation.array(first), later.array()):
                        return Glide(self.period // part, orientation, (later.x, later.y))
        return None


@lru_cache(maxsize=1 << 14)
def cycle_of(shape: Patch, rule: Rule, max_period: int = MAX_PERIOD) -> Cycle | None:
    """The cycle that starts with a shape; None if it does not come back in `max_period`.

    To fail fast, the search also ends if the box swells far, and by more the longer the search.
    """
    swell = 24 + max_period // 16
    phases, room = [shape], MAX_FILM
    while len(phases) <= max_period and room > 0:
        patch = phases[-1].stepped(rule)
        if patch[2:] == shape[2:]:
            return Cycle(rule, tuple(phases), (patch.x, patch.y))
        fell_into_another_cycle = patch[2:] == phases[len(phases) // 2][2:]
        if (
            fell_into_another_cycle
            or max(patch.width - shape.width, patch.height - shape.height) > swell
        ):
            return None
        phases.append(patch)
        room -= patch.bits.bit_length()
    return None


def _reflections_first(orientation: Orientation) -> tuple[bool, int]:
    return not orientation.flips, orientation.turns
