from itertools import product

import numpy as np
import pytest

from lifelab import LifeError, Orientation
from tests.oracle import data, picture, rows_of

ASYMMETRIC = np.arange(6).reshape(2, 3)


@pytest.mark.parametrize("case", data("topology_vectors.json")["orientations"], ids=str)
def test_each_orientation_by_name_and_by_code(case):
    orientation = Orientation.parse(case["name"].lower())
    assert orientation is Orientation.parse(case["code"])
    assert str(orientation) == case["name"]
    assert rows_of(picture(*case["start"]).oriented(orientation).to_array()) == case["expected"]


def test_composition_is_one_orientation_after_another():
    for first, second in product(Orientation, repeat=2):
        both = first.then(second).array(ASYMMETRIC)
        assert np.array_equal(both, second.array(first.array(ASYMMETRIC)))


@pytest.mark.parametrize("orientation", Orientation)
def test_the_inverse_undoes_it(orientation):
    assert orientation.then(orientation.inverse) is Orientation.IDENTITY


@pytest.mark.parametrize("orientation", Orientation)
def test_points_move_as_arrays_do(orientation):
    for y, x in np.ndindex(2, 3):
        across, down = orientation.point(x, y, 3, 2)
        assert orientation.array(ASYMMETRIC)[down, across] == ASYMMETRIC[y, x]


def test_a_mistyped_name_suggests_the_nearest():
    with pytest.raises(LifeError, match="did you mean 'Horizon'"):
        Orientation.parse("horizn")
