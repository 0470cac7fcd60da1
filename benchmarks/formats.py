"""Reading and writing large files."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import Options, Row, amount, at_most, best, require_equal, seconds
from lifelab import Pattern, formats


def run(options: Options) -> Iterator[Row]:
    random = np.random.default_rng(1)
    soup = Pattern.from_array(random.integers(2, size=(3650, 3650), dtype=np.uint8))
    dust = Pattern.from_cells(random.integers(100_000, size=(1_660_000, 2)))
    with TemporaryDirectory() as folder:
        yield from _round_trip(options, "RLE of a soup", soup, Path(folder, "soup.rle"))
        yield from _round_trip(options, "RLE of scattered cells", dust, Path(folder, "dust.rle"))
        yield from _round_trip(options, "macrocell of a soup", soup, Path(folder, "soup.mc"))


def _round_trip(options: Options, what: str, pattern: Pattern, path: Path) -> Iterator[Row]:
    writing = best(options, lambda: seconds(lambda: formats.write(formats.Document(pattern), path)))
    reading = best(options, lambda: seconds(lambda: formats.read(path)))
    require_equal(what, formats.read(path).pattern, pattern)
    what = f"a {path.stat().st_size / 1e6:.1f} MB {what}"
    if path.suffix == ".rle":
        yield at_most(f"Reading {what}", reading, 1, "s")
    else:
        yield Row(f"Reading {what}", amount(reading, "s"))
    yield Row(f"Writing {what}", amount(writing, "s"))
