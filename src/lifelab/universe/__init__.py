"""A universe: an engine with a rule, a surface and a generation count."""

from lifelab.universe.stop import Run, Stop
from lifelab.universe.universe import Universe

__all__ = ["Run", "Stop", "Universe"]
