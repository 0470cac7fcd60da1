"""Files as people save or paste them, good and bad."""

import pytest

from lifelab import LifeError, formats
from tests.oracle import DATA, data, rows_of

INPUTS = DATA / "inputs"
EXPECTED = data("inputs/expected.json")
MARGINS = {"dblife-under-rle-name.rle": (0, 1), "rule-life-history.rle": (1, 1)}
REFUSED_BY_NAME = {"rule-birth-on-zero.rle": "B0", "surface-tube.rle": "tube"}


@pytest.mark.parametrize("name", sorted(EXPECTED["good"].keys() - REFUSED_BY_NAME.keys()))
def test_a_good_file_gives_what_it_says(name):
    expected, document = EXPECTED["good"][name], formats.read(INPUTS / name)
    pattern, surface = document.pattern.trimmed(), document.surface
    if expected["rows"] is None:
        assert pattern.offsets().tolist() == expected["cells"]
    else:
        assert rows_of(pattern.to_array()) == expected["rows"]
    rule = ":".join(filter(None, [expected["rule"], expected["surface"]]))
    assert formats.spell_rule(document.rule, surface) == rule
    assert str(document.rule) == expected["rule"]
    assert document.generation == int(expected["generation"] or 0)
    assert document.name == expected.get("name", document.name)
    assert document.positioned == (expected["position"] is not None)
    x, y = expected["position"] or expected.get("placed_at", MARGINS.get(name, (0, 0)))
    if surface:
        x, y = x + surface.width // 2, y + surface.height // 2
    assert pattern.frame[:2] == (x, y)
    notices = [expected["notice"]] if "notice" in expected else []
    assert len(document.notices) == len(notices)
    assert all(words in notice for words, notice in zip(notices, document.notices, strict=True))


@pytest.mark.parametrize("name", EXPECTED["bad"])
def test_a_bad_file_is_refused_with_its_cause_and_line(name):
    expected = EXPECTED["bad"][name]
    with pytest.raises(LifeError) as refusal:
        formats.read(INPUTS / name)
    message = str(refusal.value)
    assert any(words.lower() in message.lower() for words in expected["message_has_one_of"])
    assert "\n" not in message
    if expected["line"]:
        assert message.startswith(f"line {expected['line']}: ")


@pytest.mark.parametrize(("name", "words"), REFUSED_BY_NAME.items())
def test_what_cannot_be_run_is_refused_by_name(name, words):
    with pytest.raises(LifeError, match=words):
        formats.read(INPUTS / name)
