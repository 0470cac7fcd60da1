"""The slow path, for the rare soup that outgrows the arena: it grows, settles late, or is given up."""

import hashlib
from collections import Counter

import numpy as np

from lifelab.analysis.census import count
from lifelab.analysis.clusters import box_of, cluster
from lifelab.analysis.identification import CROWD, identify
from lifelab.analysis.objects import objects_of
from lifelab.analysis.sieve import Sieve
from lifelab.core.pattern import Pattern
from lifelab.core.rule import Rule
from lifelab.search.soups import Soups
from lifelab.search.tally import Lifespan, Tally
from lifelab.universe import Universe

GROWTH_AGE = 30_000  # a growing soup is counted as it stands now, much as apgsearch counts it
MAX_GROWTH_PERIOD = 1_536

_STRIDE = 250  # generations between checks of the population
_ENGINE_REACH = 128  # restless cells this near are one engine, with all that lies as near to them
_MAX_RESTLESS = 500  # clusters


def follow(soups: Soups, index: int) -> Tally:
    """The tally of one soup, run on the unbounded plane."""
    tally, universe = Tally(soups=1), _universe(soups.pattern(index), soups.rule)
    start = universe.copy()
    while universe.generation < GROWTH_AGE and universe.population <= CROWD:
        universe.step(_STRIDE)
    census = None
    if universe.population <= CROWD and not (census := _growing(universe.pattern, soups.rule)):
        found = identify(start)
        census = found.census
        if found.settles_at is not None:
            tally.rank([Lifespan(index, found.settles_at)])
    if census is None:
        tally.unsettled.append(index)
    for code, many in (census or {}).items():
        tally.note(code, many, [index])
    return tally


def _growing(pattern: Pattern, rule: Rule) -> dict[str, int] | None:
    """The engines of a pattern that grows linearly, and the objects that lie about; else None."""
    whole = growth_code(pattern, rule)
    if whole is None:
        return None
    sifted = Sieve(rule, max_period=64, reach=12).partial(pattern.cells(), 0, _MAX_RESTLESS)
    if sifted is None:
        return {whole: 1}
    ash, restless = sifted
    labels = cluster(restless, _ENGINE_REACH)
    homes = [box_of(restless[labels == label]).grown(_ENGINE_REACH) for label in np.unique(labels)]
    engines = Counter(filter(None, (growth_code(pattern.framed(home), rule) for home in homes)))
    return count(objects_of(ash, 0)) | (engines or {whole: 1})


def growth_code(pattern: Pattern, rule: Rule) -> str | None:
    """Catagolue's `yl` code, if the population gains the same amount in every period.

    It is made of that period, the period of the gain, and the first three moments of the gain.
    """
    universe, series = _universe(pattern, rule), []
    universe.step(MAX_GROWTH_PERIOD)  # for whatever was cut at the edge to die down
    for _ in range(3 * MAX_GROWTH_PERIOD):
        series.append(universe.population)
        universe.step()
    populations = np.array(series)
    for period in range(1, MAX_GROWTH_PERIOD + 1):
        gains = populations[period:] - populations[:-period]
        if np.array_equal(gains[period:], gains[:-period]):
            break
    else:
        return None
    beat = next(n for n in range(1, period + 1) if np.array_equal(gains[n:], gains[:-n]))
    steps = (populations[beat : beat + period] - populations[:period]).tolist()
    total, squares, cubes = (sum(step**power for step in steps) for power in (1, 2, 3))
    digest = hashlib.md5(f"{squares}#{cubes}".encode(), usedforsecurity=False).hexdigest()
    return f"yl{period}_{beat}_{total}_{digest}" if total > 0 else None


def _universe(pattern: Pattern, rule: Rule) -> Universe:
    return Universe(pattern, rule=rule, engine="tiles", threads=1)
