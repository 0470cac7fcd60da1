import pytest

from lifelab import Box, LifeError, Pattern, catalogue, formats
from tests.oracle import data, rows_of

PATTERNS = {each["id"]: each for each in data("patterns.json")["patterns"]}


def test_the_catalogue_holds_every_pattern_with_a_sentence_of_its_own():
    assert [entry.id for entry in catalogue.entries()] == list(PATTERNS)
    sentences = {entry.description for entry in catalogue.entries()}
    assert len(sentences) == 43
    assert all(sentence.endswith(".") and "\n" not in sentence for sentence in sentences)


@pytest.mark.parametrize("id", PATTERNS)
def test_a_pattern_has_its_cells_in_its_frame(id):
    expected, pattern = PATTERNS[id], Pattern.named(id)
    assert pattern.trimmed().at(0, 0) == formats.parse(expected["rle"]).pattern
    assert pattern.population == expected["population"]
    frame = expected.get("frame", expected)
    assert pattern.frame == Box(0, 0, frame["width"], frame["height"])
    if "rows" in frame:
        assert rows_of(pattern.to_array()) == frame["rows"]


@pytest.mark.parametrize("id", PATTERNS)
def test_names_and_aliases_ignore_case(id):
    for name in {PATTERNS[id]["name"], *PATTERNS[id]["aliases"]} - {"clock"}:
        assert catalogue.entry(name.upper()).id == id


def test_an_id_wins_over_the_alias_of_another_pattern():
    assert "clock" in catalogue.entry("flip-flop").aliases
    assert catalogue.entry("Clock").id == "clock"


@pytest.mark.parametrize(
    ("typed", "meant"), [("glidr", "glider"), ("glider gnu", "glider-gun"), ("pulser", "pulsar")]
)
def test_a_mistyped_name_suggests_the_nearest(typed, meant):
    with pytest.raises(LifeError, match=f"did you mean '{meant}'"):
        catalogue.entry(typed)
