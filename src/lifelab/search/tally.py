"""What some soups came to. Tallies add up to the same thing however the soups were shared out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

SAMPLES = 5  # soups kept for each object: the first in which it appears
LONGEST = 10


class Lifespan(NamedTuple):
    soup: int
    generations: int


@dataclass
class Tally:
    """Soups are known by their index. Objects are known by their apgcode."""

    soups: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    samples: dict[str, list[int]] = field(default_factory=dict)
    longest: list[Lifespan] = field(default_factory=list)
    unsettled: list[int] = field(default_factory=list)

    def note(self, code: str, count: int, soups: Iterable[int]) -> None:
        """Count some objects, which were found in these soups."""
        self.counts[code] += count
        self.samples[code] = sorted({*self.samples.get(code, ()), *soups})[:SAMPLES]

    def rank(self, lifespans: Iterable[Lifespan]) -> None:
        ranked = sorted(
            [*self.longest, *lifespans], key=lambda each: (-each.generations, each.soup)
        )
        self.longest = ranked[:LONGEST]

    def add(self, other: "Tally") -> None:
        self.soups += other.soups
        for code, count in other.counts.items():
            self.note(code, count, other.samples[code])
        self.rank(other.longest)
        self.unsettled = sorted(self.unsettled + other.unsettled)


class Batch(NamedTuple):
    """What a worker hands back."""

    tally: Tally
    seconds: float
