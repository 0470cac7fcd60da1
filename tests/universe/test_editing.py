import copy
from pickle import dumps, loads

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from lifelab import Box, LifeError, Orientation, Pattern, Surface, Universe
from tests.oracle import live_cells, picture, rows_of, run
from tests.strategies import boxes, cell_sets, surfaces

HOOK = picture("OO.", "O..")
GLIDER = picture(".O.", "..O", "OOO")


def full(surface):
    return Universe(Pattern.from_array(np.ones((surface.height, surface.width))), surface=surface)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("wipe", ["OOO.", "OO.."]), ("or", ["OOOO", "OO.."]), ("xor", ["O..O", "OO.."])],
)
def test_a_paste_wipes_its_frame_unless_told_otherwise(mode, expected):
    universe = Universe(picture("OOOO", "O..."), surface=Surface("oasis", 4, 2))
    universe.paste(HOOK, at=(1, 0), mode=mode)
    assert rows_of(universe.to_array()) == expected


def test_the_oriented_frame_is_what_is_placed():
    universe = Universe()
    universe.paste(HOOK, at=(10, 20), orientation="Anti")
    assert live_cells(universe.pattern) == {(10, 21), (10, 22), (11, 22)}


def test_a_paste_across_a_twisted_edge_continues_reflected():
    universe = Universe(surface=Surface("klein", 4, 3))
    universe.paste(HOOK, at=(3, 0))
    assert rows_of(universe.to_array()) == ["...O", "...O", "O..."]


@given(
    surfaces(),
    cell_sets(2, 8),
    st.tuples(st.integers(-15, 15), st.integers(-15, 15)),
    st.sampled_from(Orientation),
)
def test_every_cell_of_a_paste_lands_where_the_surface_says(surface, cells, at, orientation):
    pattern = Pattern.from_cells(cells)
    placed = pattern.oriented(orientation).at(*at)
    assume(placed.width <= surface.width and placed.height <= surface.height)
    assume(not {"desert", "mirror"} & set(surface.edges))
    universe = Universe(surface=surface)
    universe.paste(pattern, at, orientation)
    assert live_cells(universe.pattern) == {surface.cell_at(*cell) for cell in live_cells(placed)}


@given(surfaces(5), boxes(12))
def test_clearing_a_box_clears_every_cell_that_shows_in_it(surface, box):
    universe = full(surface)
    before = live_cells(universe.pattern)
    universe.clear(box)
    shown = {surface.cell_at(box.x + x, box.y + y) for x, y in np.ndindex(box.width, box.height)}
    assert live_cells(universe.pattern) == before - shown


@given(surfaces(), boxes(12))
def test_a_box_reads_what_the_surface_shows(surface, box):
    universe = Universe(surface=surface)
    universe.randomise(seed=2)
    live = live_cells(universe.pattern)
    points = ((box.x + x, box.y + y) for x, y in np.ndindex(box.width, box.height))
    assert live_cells(universe.read(box)) == {p for p in points if surface.cell_at(*p) in live}


@pytest.mark.parametrize(
    ("surface", "at", "cause"),
    [
        (Surface("oasis", 5, 5), (3, 0), "desert"),
        (Surface("cylinder", 5, 5, "mirror"), (0, 3), "mirror"),
        (Surface("torus", 2, 5), (0, 0), "larger than the grid"),
    ],
)
def test_a_paste_that_would_lose_cells_is_refused_and_changes_nothing(surface, at, cause):
    universe = full(surface)
    with pytest.raises(LifeError, match=cause):
        universe.paste(GLIDER, at)
    assert universe.population == surface.box.area


def test_a_blank_margin_may_hang_over_the_desert():
    universe = Universe(surface=Surface("oasis", 2, 2))
    universe.paste(HOOK, at=(0, 0))
    assert rows_of(universe.to_array()) == ["OO", "O."]


def test_a_pattern_given_to_a_universe_must_lie_on_its_grid():
    with pytest.raises(LifeError, match="does not fit"):
        Universe(GLIDER.at(-1, 0), surface=Surface("torus", 9, 9))


def test_toggling_any_copy_of_a_cell_toggles_the_cell():
    universe = Universe(surface=Surface("mobius", 4, 3))
    universe.toggle(5, 0)
    assert live_cells(universe.pattern) == {(1, 2)}
    assert universe[5, 0]
    universe[1, 2] = False
    assert universe.population == 0


def test_a_seed_fixes_the_random_cells_and_a_density_their_share():
    def fill(seed):
        universe = Universe(surface=Surface("torus", 301, 200))
        universe.randomise(0.25, seed)
        return universe.pattern

    assert fill(1) == fill(1) != fill(2)
    assert fill(1).population == pytest.approx(301 * 200 / 4, rel=0.03)


def test_a_new_surface_keeps_the_cells_that_fit():
    universe = Universe(GLIDER, surface=Surface("torus", 9, 9), generation=5)
    assert universe.resurface(Surface("klein", 2, 3)) == 2
    assert (rows_of(universe.to_array()), universe.generation) == ([".O", "..", "OO"], 5)


def test_a_refused_surface_leaves_the_universe_as_it_was():
    universe = Universe(GLIDER, surface=Surface("torus", 9, 9), memory="1MB")
    with pytest.raises(LifeError, match="memory budget"):
        universe.resurface(Surface("torus", 9000, 9000))
    assert (universe.surface.width, universe.pattern) == (9, GLIDER)


def test_a_new_rule_takes_over_the_same_cells():
    universe = Universe(GLIDER)
    universe.rule = "B2/S"
    universe.step(3)
    assert live_cells(universe.pattern) == run(live_cells(GLIDER), 3, universe.rule)
    assert str(universe.rule) == "B2/S"


def test_a_scheduled_pattern_lands_in_the_middle_of_a_step():
    universe = Universe(GLIDER)
    universe.schedule(3, GLIDER.at(20, 0))
    universe.step(10)
    expected = run(live_cells(GLIDER), 10) | run(live_cells(GLIDER.at(20, 0)), 7)
    assert live_cells(universe.pattern) == expected


def test_the_array_is_the_whole_grid_or_the_live_box_of_the_plane():
    assert np.asarray(Universe(HOOK.at(1, 1), surface=Surface("torus", 5, 4))).shape == (4, 5)
    assert rows_of(np.asarray(Universe(HOOK.at(-7, 3)))) == ["OO", "O."]
    assert Universe().to_array().shape == (0, 0)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Universe("glider"),
        lambda: Universe(engine="grid"),
        lambda: Universe(surface=Surface("torus", 4, 4), engine="hashlife"),
        lambda: Universe(engine="quick"),
        lambda: Universe(threads=0),
        lambda: Universe().step(-1),
        lambda: Universe().step(1.5),
        lambda: Universe().run(),
        lambda: Universe().randomise(),
        lambda: Universe().randomise(2, box=Box(0, 0, 3, 3)),
        lambda: Universe().paste(GLIDER, mode="and"),
        lambda: Universe().paste(GLIDER, at=(0.5, 0)),
    ],
)
def test_every_refusal_is_a_life_error(mistake):
    with pytest.raises(LifeError):
        mistake()


@pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy, lambda u: loads(dumps(u))])
@pytest.mark.parametrize(
    "options",
    [{"engine": "tiles"}, {"engine": "hashlife"}, {"surface": Surface("torus", 2048, 2048)}],
)
def test_a_copied_or_pickled_universe_goes_its_own_way(twin_of, options):
    universe = Universe(GLIDER, rule="HighLife", threads=2, **options)
    universe.step(32)
    twin = twin_of(universe)
    twin.step(4)
    assert (twin.generation, twin.rule, twin.pattern) == (36, universe.rule, GLIDER.moved(9, 9))
    assert (universe.generation, universe.pattern) == (32, GLIDER.moved(8, 8))


def test_a_window_on_millions_of_copies_of_a_grid():
    universe = Universe(picture("O"), surface=Surface("torus", 2, 1))
    assert universe.read((-1, 10**30, 4000, 4000)).population == 2000 * 4000


def test_a_new_surface_keeps_a_scheduled_pattern_whose_blank_margin_hangs_over():
    universe = Universe()
    universe.schedule(1, picture("OO.", "OO.").at(4, 0))
    universe.schedule(1, picture("OO", "OO").at(5, 3))
    universe.resurface(Surface("oasis", 6, 6))
    universe.step()
    assert universe.bounds == (4, 0, 2, 2)


def test_a_vast_box_clears_a_shifted_torus():
    universe = full(Surface("torus", 2000, 2000, shift=(1, 0)))
    universe.clear(Box(-(10**9), -(10**9), 10**10, 10**10))
    assert universe.population == 0


def test_saving_says_that_a_scheduled_pattern_is_left_out(tmp_path):
    universe = Universe(GLIDER)
    universe.schedule(3, GLIDER.at(20, 0))
    (notice,) = universe.save(tmp_path / "early.rle")
    assert "generation 3" in notice
    assert universe.dumps() == ((tmp_path / "early.rle").read_text(), (notice,))
