import numpy as np
import pytest
from hypothesis import given

from lifelab import Box, LifeError, Surface
from tests import oracle
from tests.strategies import boxes, surfaces


def test_the_gluing_gives_every_reference_case():
    for case in oracle.data("topology_vectors.json")["cases"]:
        surface = Surface(case["surface"], case["width"], case["height"], case["boundary"])
        start, expected = (
            oracle.live_cells(oracle.picture(*case[k])) for k in ("start", "expected")
        )
        assert oracle.run(start, case["generations"], surface=surface) == expected, case["id"]


@given(surfaces(), boxes(15))
def test_points_arrays_and_copies_tell_the_same_story(surface, window):
    y, x = np.mgrid[window.y : window.bottom, window.x : window.right]
    folded = surface.fold(x, y)
    cells = [
        surface.cell_at(*point)
        for point in zip(x.ravel().tolist(), y.ravel().tolist(), strict=True)
    ]
    assert folded.ravel().tolist() == [c[1] * surface.width + c[0] if c else -1 for c in cells]

    grid = np.arange(surface.box.area).reshape(surface.height, surface.width)
    paved = np.full_like(folded, -1)
    for part, copy in surface.copies(window):
        source, target = copy.to_grid(part), part.moved(-window.x, -window.y)
        shown = copy.orientation.array(grid[source.y : source.bottom, source.x : source.right])
        paved[target.y : target.bottom, target.x : target.right] = shown
    assert np.array_equal(paved, folded)


def test_names_ignore_case_and_accents():
    assert Surface("Möbius", 3, 2, "SPIN") == Surface("mobius", 3, 2, "spin")


def test_a_closed_surface_has_no_boundary():
    assert Surface("torus", 3, 2, "spin") == Surface("torus", 3, 2)


def test_the_desert_has_no_copies_however_large_the_window():
    assert len(list(Surface("oasis", 4, 4).copies(Box(-(10**9), -(10**9), 10**10, 10**10)))) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("sphere", 4, 5), "square"),
        (("torus", 0, 5), "at least 1"),
        (("torus", 2.5, 5), "whole number"),
        (("torus", 65_537, 5), "65,536"),
        (("klien", 4, 5), "did you mean 'klein'"),
        (("torus", 4, 4, "desert", "left-right", (1, 1)), "one pair"),
        (("oasis", 4, 4, "desert", "left-right", (1, 0)), "only a torus"),
        (("klein", 4, 5, "desert", "left-right", (0, 1)), "even"),
    ],
)
def test_an_impossible_surface_is_refused_with_the_cause(arguments, cause):
    with pytest.raises(LifeError, match=cause):
        Surface(*arguments)
