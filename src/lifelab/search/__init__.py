"""Soup search: run random soups by the million, and count the objects that they leave."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lifelab.search.census import Census as Census
    from lifelab.search.coordinator import Interrupted as Interrupted
    from lifelab.search.coordinator import Progress as Progress
    from lifelab.search.coordinator import search as search
    from lifelab.search.store import read_census as read_census

# Each name is imported on first use, so that reading a census does not wait for Numba.
_HOMES = {
    "Census": "census",
    "Interrupted": "coordinator",
    "Progress": "coordinator",
    "read_census": "store",
    "search": "coordinator",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
