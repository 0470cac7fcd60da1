import numpy as np
import pytest
from PIL import ImageColor

from lifelab.pictures.palette import HEAT_LABELS, THEMES, heat_bands


def lightness(colour):
    return ImageColor.getcolor(colour, "L")


def test_each_count_falls_in_the_band_that_its_label_names():
    counts = np.array([0, 1, 2, 3, 4, 7, 8, 255, 256, 511, 512, 2**32 - 1], np.uint32)
    assert [HEAT_LABELS[band] for band in heat_bands(counts)] == [
        *("never", "once", "2-3", "2-3", "4-7", "4-7", "8-15", "128-255", "256-511", "256-511"),
        *("512 and more", "512 and more"),
    ]


@pytest.mark.parametrize("palette", THEMES.values(), ids=THEMES)
def test_heat_keeps_its_order_in_grey(palette):
    contrast = [abs(lightness(colour) - lightness(palette.dead)) for colour in palette.heat]
    assert len(contrast) == len(HEAT_LABELS) == 11
    assert contrast[0] == 0
    assert min(np.diff(contrast)) >= 10


@pytest.mark.parametrize("palette", THEMES.values(), ids=THEMES)
def test_the_four_states_differ_even_in_grey(palette):
    greys = sorted(map(lightness, [palette.dead, palette.live, palette.born, palette.dying]))
    assert min(np.diff(greys)) >= 40
