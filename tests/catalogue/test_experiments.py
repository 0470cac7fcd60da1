from hashlib import sha256

import pytest

from lifelab import LifeError, catalogue, formats
from tests.oracle import data, rows_of

STORIES = {each["id"]: each for each in data("stories.json")["stories"]}


@pytest.mark.parametrize("id", STORIES)
def test_an_experiment_meets_its_checkpoints(id):
    experiment = catalogue.experiment(id)
    universe = experiment.universe()
    for checkpoint in STORIES[id]["checkpoints"]:
        universe.step(checkpoint["generation"] - universe.generation)
        assert universe.population == checkpoint["population"]
        if "rle" in checkpoint:
            expected = formats.parse(checkpoint["rle"]).pattern
            assert universe.pattern == expected.at(checkpoint["x"], checkpoint["y"])
        elif "rows" in checkpoint:
            assert rows_of(universe.to_array()) == checkpoint["rows"]
        else:
            picture = "\n".join(rows_of(universe.to_array()))
            assert sha256(picture.encode()).hexdigest() == checkpoint["sha256"]
    assert experiment.generations >= universe.generation


def test_the_gallery_opens_with_a_tour_of_the_four_rules():
    rules = ["underpopulation", "survival", "overpopulation", "reproduction"]
    for rule, experiment in zip(rules, catalogue.experiments(), strict=False):
        assert f"rule is {rule}" in experiment.description


def test_the_middle_of_the_cross_dies_of_overpopulation_and_then_its_sides():
    universe = catalogue.experiment("small-crowd").universe()
    universe.step()
    assert rows_of(universe.to_array()) == ["OOO", "O.O", "OOO"]
    universe.step()
    assert rows_of(universe.to_array()) == ["O.O", "...", "O.O"]


def test_a_second_wave_joins_in_the_middle_of_a_long_step():
    universe = catalogue.experiment("crossing-536").universe()
    assert universe.population == 5
    universe.step(536)
    assert universe.population == 72


def test_experiments_are_found_by_title_and_a_slip_suggests_the_nearest():
    assert catalogue.experiment("An eater saves the gun").id == "klein-152x84-eater"
    with pytest.raises(LifeError, match="did you mean 'crossing-536'"):
        catalogue.experiment("crossing-563")
