import pytest

import lifelab
from lifelab import Box, LifeError, Pattern, Surface
from tests.oracle import picture

GLIDER = picture("OOO", "..O", ".O.")


@pytest.mark.parametrize(
    "text",
    [
        "3o$2bo$bo!",
        "x = 3, y = 3\n3o$2bo$bo!",
        b"3o$2bo$bo!",
        "OOO\n..O\n.O.",
        "xq4_153",
        "3A$2.A$.A!",
        "x = 3, y = 3, rule = B3/S23 3o$2bo$bo!",
        "#C " + "long " * 2000 + "\n3o$2bo$bo!",
        GLIDER,
    ],
    ids=range(9),
)
def test_a_source_may_be_the_pattern_itself(text):
    assert lifelab.load(text).pattern == GLIDER


def test_a_source_may_be_a_name_or_an_alias():
    assert lifelab.load("R-pentomino").pattern == Pattern.named("explosive")


def test_a_file_wins_over_a_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "block").write_text("3o$2bo$bo!")
    (tmp_path / "tub").mkdir()
    assert lifelab.load("block").pattern == lifelab.load(tmp_path / "block").pattern == GLIDER
    assert lifelab.load("tub").population == 4


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("glidr", "did you mean"),
        ("public_12", "write soup:public_12"),
        ("nowhere.rle", "nowhere.rle"),
        ("no/where", "where"),
        ("", "empty"),
        (7, "source"),
    ],
)
def test_a_source_that_names_nothing_is_refused(source, cause):
    with pytest.raises(LifeError, match=cause):
        lifelab.load(source)


def test_a_pattern_with_no_position_goes_to_the_middle_of_a_grid():
    assert lifelab.load("block", surface=Surface("torus", 10, 8)).bounds == Box(4, 3, 2, 2)


def test_a_position_off_the_grid_is_given_up_with_a_notice():
    universe = lifelab.load(
        "#CXRLE Pos=-50,0\nx = 2, y = 2\n2o$2o!", surface=Surface("torus", 10, 8)
    )
    assert universe.bounds == Box(4, 3, 2, 2)
    assert "centred" in universe.notices[0]


def test_a_rule_may_bring_its_surface_and_a_surface_may_be_dropped():
    universe = lifelab.load("block", rule="B36/S23:T10,8")
    assert (str(universe.rule), universe.surface) == ("B36/S23", Surface("torus", 10, 8))
    assert lifelab.load("x = 1, y = 1, rule = B3/S23:T4,4\no!", surface="plane").surface is None


def test_everything_survives_saving_and_loading(tmp_path):
    saved = lifelab.load("glider-gun", rule="B36/S23", surface=Surface("mobius", 61, 40, "spin"))
    saved.step(33)
    saved.save(tmp_path / "gun.rle")
    loaded = lifelab.load(tmp_path / "gun.rle")
    for what in ("pattern", "rule", "surface", "generation", "name", "comments"):
        assert getattr(loaded, what) == getattr(saved, what)
