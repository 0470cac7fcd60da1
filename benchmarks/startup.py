"""How long the command line takes to answer: for help, for a small run, and the very first time."""

import os
import subprocess
import sys
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.harness import Options, Row, at_most, best, require_equal, seconds

RUNS = {
    "a gun on a Klein bottle": "glider-gun --topology klein --size 89x55 --at 20,20 --until boring",
    "a gun on the plane": "glider-gun -g 1000",
}


def run(options: Options) -> Iterator[Row]:
    yield at_most("`lifelab --help`", best(options, lambda: _timed("--help")), 0.3, "s")
    for what, words in RUNS.items():
        yield from _cold_then_warm(options, what, f"run {words}")


def _cold_then_warm(options: Options, what: str, words: str) -> Iterator[Row]:
    with TemporaryDirectory() as cache:
        yield at_most(f"first run, {what}", _timed(words, cache, compiles=True), 20, "s")
        yield at_most(f"warm run, {what}", best(options, lambda: _timed(words, cache)), 1.5, "s")


def _timed(words: str, cache: str = "", compiles: bool = False) -> float:
    def command() -> None:
        ran = subprocess.run(
            [sys.executable, "-m", "lifelab", *words.split()],
            env=os.environ | {"NUMBA_CACHE_DIR": cache},
            capture_output=True,
            check=True,
        )
        require_equal(f"whether `{words}` compiles", b"Compiling" in ran.stderr, compiles)

    return seconds(command)
