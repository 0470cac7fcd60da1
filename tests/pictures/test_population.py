from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from lifelab import Pattern, Universe
from lifelab.pictures import Plot, plot


def test_samples_run_from_now_to_the_last_generation_and_leave_the_universe_alone():
    universe = Universe(Pattern.named("glider-gun"), generation=7)
    assert plot(universe, 90, step=60).samples == [(7, 36), (67, 46), (97, 51)]
    assert plot(universe, 0).samples == [(7, 36)]


def test_a_table_has_every_digit():
    assert Plot([(10**5000, 3)]).csv() == f"generation,population\n1{'0' * 5000},3\n"


@pytest.mark.parametrize(
    "samples",
    [[(0, 0)], [(0, 5), (2**2000, 2**4000)], [(10**30, 5), (10**30 + 9, 6)]],
    ids=["nothing", "past any float", "late"],
)
def test_numbers_of_any_size_can_be_plotted(samples):
    assert Image.open(BytesIO(Plot(samples).png())).size == (1200, 675)


def test_a_title_stays_text():
    svg = Plot([(0, 1)], r"--><script>$\nonsense$" + "\x00").svg()
    assert not [each for each in ElementTree.fromstring(svg).iter() if "script" in each.tag]
    assert "nonsense" in svg


@pytest.mark.filterwarnings("error")
def test_a_name_in_letters_that_the_font_lacks_raises_no_warning():
    assert Plot([(0, 5)], "Möbius 滑翔机").png() == Plot([(0, 5)], "Möbius ???").png()
