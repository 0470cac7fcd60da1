"""Proofs that a pattern is a machine: a core that repeats, and sends out objects for ever.

Take generations T and T + p. Suppose the core is the same in both, perhaps displaced, and so is all
within 2p cells of it, while everything outside the core is ash. No signal can cross that zone in p
generations, so the core does the same again. By induction it does so for ever, provided that no
object ever enters the zone from outside or runs into one of the streams.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from lifelab.analysis.ash import NO_CELLS, Ash, Flock
from lifelab.analysis.clusters import box_of, difference
from lifelab.analysis.encounters import Fleet, stays_clear
from lifelab.analysis.objects import object_by_object
from lifelab.analysis.patch import Cells, Patch
from lifelab.analysis.period import Cycle, Velocity
from lifelab.analysis.replay import Replay
from lifelab.analysis.sieve import Sieve
from lifelab.core.box import Box

_MULTIPLES = (1, 2, 3, 4, 6, 8)  # the population may repeat sooner than the cells do
_CORE_CLUSTERS = 2_000

Objects = dict[Patch, Cycle]
Shift = tuple[int, int]


@dataclass(frozen=True)
class Machine:
    """A core that repeats from `age` on. With no `output`, it is the whole pattern.

    The three ashes are of the age `age + period`: all that is outside the core, what has left the
    core in the last period, and the objects that had none in their place a period earlier.
    """

    age: int
    period: int
    displacement: Shift
    outside: Ash
    output: Ash
    leaders: Ash
    strays: Ash  # of the age `age`: the objects that have none in their place a period later


def find_machine(replay: Replay, age: int) -> Machine | None:
    """The machine that the pattern is at an age, with its least period, if that can be proved."""
    beat = _population_period(replay, age)
    if beat is None:
        return None
    prover = _Prover(replay, age)
    periods = [beat * times for times in _MULTIPLES if 8 * beat * times <= age]
    machine = next(filter(None, map(prover.prove, periods)), None)
    factor = 2
    while machine and factor <= machine.period:
        sooner = machine.period % factor == 0 and prover.prove(machine.period // factor)
        machine, factor = sooner or machine, factor + (not sooner)
    return machine


def periodic_from(replay: Replay, gun: Machine) -> int:
    """The first age from which one more period changes nothing but the ships furthest out."""
    now, later = (replay.bench(replay.at(age)).copy() for age in (0, gun.period))
    first = 0
    for age in range(gun.age):
        replay.tick()
        gain = gun.leaders.population(age + gun.period) - gun.strays.population(age)
        if later.population - now.population != gain or not np.array_equal(
            difference(replay.cells(now.pattern), replay.cells(later.pattern)),
            difference(gun.strays.cells(age), gun.leaders.cells(age + gun.period)),
        ):
            first = age + 1
        now.step()
        later.step()
    return first


def _population_period(replay: Replay, age: int) -> int | None:
    """The least lag at which the population, for a while from `age` on, gains steadily."""
    bench, series = replay.bench(replay.at(age)), []
    for _ in range(age // 4):
        replay.tick()
        series.append(bench.population)
        bench.step()
    counts = np.array(series)
    for lag in range(1, len(counts) // 3 + 1):
        if series[0] + series[2 * lag] == 2 * series[lag]:
            gains = counts[lag:] - counts[:-lag]
            if np.array_equal(gains[lag:], gains[:-lag]):
                return lag
    return None


class _Prover:
    def __init__(self, replay: Replay, age: int) -> None:
        self._replay, self._age, self._sieve = replay, age, Sieve(replay.rule, 64, 12)
        self._now = replay.at(age)
        self._cells = replay.cells(self._now)

    def prove(self, period: int) -> Machine | None:
        now, later = self._now, self._replay.evolved(self._now, period)
        if later.at(now.frame.x, now.frame.y) == now:
            shift = later.frame.x - now.frame.x, later.frame.y - now.frame.y
            return Machine(self._age, period, shift, *[self._ash({}, 0)] * 4)
        cells = self._replay.cells(later)
        if not self._sifted or not (sifted := self._sieve.partial(cells, 0, _CORE_CLUSTERS)):
            return None
        shifts = [(0, 0)]
        if len(self._sifted[1]) and len(sifted[1]):
            before, after = box_of(self._sifted[1]), box_of(sifted[1])
            shifts.insert(0, (after.x - before.x, after.y - before.y))
        proofs = (
            self._prove(cells, period, shift, *self._sifted) for shift in dict.fromkeys(shifts)
        )
        return next(filter(None, proofs), None)

    @cached_property
    def _sifted(self) -> tuple[Objects, Cells] | None:
        """The objects, and the cells that are none, which must be in the core."""
        sifted = self._sieve.partial(self._cells, 0, _CORE_CLUSTERS)
        return sifted and (_objects(sifted[0]), sifted[1])

    def _prove(
        self, later: Cells, period: int, shift: Shift, objects: Objects, restless: Cells
    ) -> Machine | None:
        pace = Fraction(shift[0], period), Fraction(shift[1], period)
        parts = _cells(patch for patch, cycle in objects.items() if cycle.velocity == pace)
        if not len(parts := np.concatenate([restless, parts])):
            return None
        # The margin grows with age, so that streams which cross come to do so inside the core.
        home = box_of(parts).grown(self._age // 64)
        core = difference(self._cells, _cells(p for p in objects if not p.box.overlap(home)))
        rests = difference(self._cells, core), difference(later, core + shift)
        if len(rests[1]) != len(later) - len(core):
            return None
        first, second = (self._sieve.final(rest, self._age + period) for rest in rests)
        if first is None or second is None:
            return None

        before, after = _objects(first), _objects(second)
        flown = {cycle.at(period).moved(patch.x, patch.y) for patch, cycle in before.items()}
        output = {patch: after[patch] for patch in after.keys() - flown}
        if not output or not flown <= after.keys():
            return None
        leaders = {p: c for p, c in after.items() if p.moved(-shift[0], -shift[1]) not in before}
        strays = {p: c for p, c in before.items() if p.moved(*shift) not in after}
        age = self._age + period
        machine = Machine(
            self._age,
            period,
            shift,
            second,
            self._ash(output, age),
            self._ash(leaders, age),
            self._ash(strays, self._age),
        )
        zone = box_of(core).grown(2 * period + max(map(abs, shift)))
        return machine if _is_undisturbed(machine, zone, pace) else None

    def _ash(self, objects: Objects, age: int) -> Ash:
        places = defaultdict(list)
        for patch, cycle in sorted(objects.items(), key=lambda item: item[0]):
            places[cycle].append(patch[:2])
        flocks = tuple(Flock(cycle, np.array(each)) for cycle, each in places.items())
        return Ash(self._replay.rule, age, flocks)


def _is_undisturbed(machine: Machine, zone: Box, pace: Velocity) -> bool:
    """Whether, as seen from the core, nothing new will enter its zone or cross its streams."""

    def fleets(ash: Ash) -> list[Fleet]:
        return [
            replace(each, velocity=(each.velocity[0] - pace[0], each.velocity[1] - pace[1]))
            for each in ash.fleets
        ]

    def keep_out(ash: Ash, box: Box) -> bool:
        low, high = np.array([[[box.x, box.y]], [[box.right, box.bottom]]], np.float64)
        still = Fleet((Fraction(0), Fraction(0)), np.arange(1), low, high)
        return all(stays_clear(still, fleet) for fleet in fleets(ash))

    return (
        keep_out(machine.strays, zone)
        and keep_out(machine.leaders, zone.moved(*machine.displacement))
        and all(
            stream.velocity == fleet.velocity or stays_clear(stream, fleet)
            for stream in fleets(machine.output)
            for fleet in fleets(machine.outside)
        )
    )


def _objects(ash: Ash) -> Objects:
    return {
        cycle.phases[0].moved(x, y): cycle
        for cycle, places in object_by_object(ash).flocks
        for x, y in places.tolist()
    }


def _cells(patches: Iterable[Patch]) -> Cells:
    return np.concatenate([NO_CELLS, *(patch.cells() for patch in patches)])
