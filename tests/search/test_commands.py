import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

from lifelab.cli import search as command
from tests import oracle

FIRST_TWO = [oracle.data("soups.json")["each"][f"public_{i}"] for i in range(2)]


def test_search_prints_the_census_as_json(lifelab):
    found = lifelab("search --soups 2 --seed public_ --json").json
    first, second = FIRST_TWO
    assert found["census"] == {code: first.get(code, 0) + n for code, n in second.items()}
    assert (found["soups"], found["rule"], found["unsettled"]) == (2, "B3/S23", [])
    assert found["seconds"] > 0
    assert not list(Path().iterdir())


def test_a_sample_soup_holds_its_object(lifelab):
    found = lifelab("search --soups 30 --seed a --symmetry D2_x --rule HighLife --json").json
    rarest = list(found["census"])[-1]
    assert rarest in lifelab("identify --json", found["samples"][rarest][0]).json["census"]


def test_rare_finds_are_announced(lifelab, monkeypatch):
    monkeypatch.setattr(command, "RARE", 5)
    lines = lifelab("search --soups 7 --seed public_").err.splitlines()
    assert [line for line in lines if "New" in line] == ["New: xp2_7e (toad) in soup:public_6"]


def test_census_shows_names_counts_and_frequencies(lifelab):
    lifelab("search --soups 2 --seed public_ --db found.db")
    rows = [line.split() for line in lifelab("census found.db --top 1").out.splitlines()]
    assert ["block", "xs4_33", "106", "35.6%", "soup:public_0"] in rows
    assert not any("blinker" in row for row in rows)


def test_census_exports_csv_and_json(lifelab):
    searched = lifelab("search --soups 50 --seed =1+1, --db found.db --json").json
    lifelab("census found.db -o found.csv")
    lifelab("census found.db -o found.json")
    assert json.loads(Path("found.json").read_text()) == searched | {"seconds": None}
    rows = list(csv.DictReader(Path("found.csv").read_text().splitlines()))
    assert {row["apgcode"]: int(row["count"]) for row in rows} == searched["census"]
    assert sum(float(row["frequency"]) for row in rows) == pytest.approx(1)
    assert all(row["samples"].startswith("soup:=1+1,") for row in rows)


def test_the_report_is_one_file_with_a_picture_for_each_object_and_the_seed_as_text(lifelab):
    seed = "</title><script>"
    found = lifelab("search --soups 50 --db found.db --json --seed", seed).json
    lifelab("census found.db -o report.html")
    tags, attributes, text = [], set(), []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attrs):
            tags.append(tag)
            attributes.update(dict(attrs))

        def handle_data(self, data):
            text.append(data)

    Reader().feed(Path("report.html").read_text(encoding="utf-8"))
    assert tags.count("svg") == len(found["census"]) + len(found["longest"])
    assert "script" not in tags
    assert not attributes & {"src", "href"}
    assert {"block", *found["census"], found["longest"][0]["soup"]} <= set(text)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("search --soups 10", "--seed"),
        ("search --soups few --seed a", "not a count"),
        ("search --soups 10 --seed a --symmetry C3", "symmetry"),
        ("search --soups 10 --seed a --rule B0/S8", "B0"),
        ("search --soups 10 --seed a --rule B2/S", "explosive"),
        ("search --soups 10 --seed a --db no/such/found.db", "cannot use"),
        ("search --soups 10 --seed b --db a.csv", "prefix 'a'"),
        ("census missing.db", "no file"),
        ("census a.csv -o found.txt", ".csv or .json or .html"),
        ("census a.csv -o a.csv", "overwrite"),
        ("census a.csv --top 3 --json", "--top"),
    ],
)
def test_bad_input_is_one_line(lifelab, words, cause):
    lifelab("search --soups 1 --seed a --db a.csv")
    assert cause in lifelab(words).refusal
