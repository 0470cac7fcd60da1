"""Looking at packed rows without unpacking them."""

import numpy as np
from numpy.typing import NDArray

from lifelab.engines.bits import popcount
from lifelab.engines.grid.layout import LEFT, Words
from lifelab.engines.jit import kernel

_MIX = np.uint64(0x9E3779B97F4A7C15)


@kernel
def population(rows: Words, width: int) -> int:
    total = 0
    for y in range(len(rows)):
        for x in range((LEFT + width + 63) // 64):
            total += popcount(rows[y, x])
    return total


@kernel
def fingerprint(rows: Words, width: int) -> int:
    """A hash of the cells. Each word is mixed with its place alone, so none waits for another."""
    total = salt = np.uint64(0)
    for y in range(len(rows)):
        for x in range((LEFT + width + 63) // 64):
            salt += _MIX
            mixed = rows[y, x] ^ salt
            mixed = (mixed ^ mixed >> np.uint64(32)) * _MIX
            total += (mixed ^ mixed >> np.uint64(29)) * _MIX
    return int(total >> np.uint64(1))


@kernel
def shade(
    rows: NDArray[np.uint32],
    left: int,
    zoom: int,
    counts: NDArray[np.uint64],
    pixels: NDArray[np.uint8],
) -> None:
    """Render rows of 32-cell words, from pixel `left` on. `counts` is room for a row of pixels."""
    side = 1 << zoom
    piece = min(side, 32)
    mask, area = np.uint64((1 << piece) - 1), np.uint64(2 * zoom)
    for y in range(len(pixels)):
        counts[:] = 0
        for row in rows[y * side : (y + 1) * side]:
            for part in range(0, side, piece):
                start = left * side + part
                for x in range(min(len(counts), (32 * len(row) - start + side - 1) >> zoom)):
                    place = np.uint64(start + (x << zoom))
                    word = np.uint64(row[place >> np.uint64(5)]) >> (place & np.uint64(31))
                    counts[x] += np.uint64(popcount(word & mask))
        for x in range(len(counts)):
            pixels[y, x] = (np.uint64(255) * counts[x] + np.uint64(side * side - 1)) >> area
