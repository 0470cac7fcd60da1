"""Measuring what Python and NumPy allocate."""

import tracemalloc
from contextlib import contextmanager


@contextmanager
def allocations():
    """Gives a function that afterwards says the most bytes that the block held at once."""
    tracemalloc.start()
    try:
        yield lambda: peak
    finally:
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
