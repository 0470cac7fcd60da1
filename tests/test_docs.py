"""The manual's examples are run: `pycon` blocks as doctests, and `console` blocks in a shell."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(page):
    return re.findall(r"(?ms)^```(pycon|console)\n(.*?)^```", page.read_text(encoding="utf-8"))


def check_python(text, names, page):
    example = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
    assert not doctest.DocTestRunner(optionflags=LOOSELY).run(example, clear_globs=False).failed
    names.update(example.globs)


def check_shell(text):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "COLUMNS": "100", "PYTHONUTF8": "1"}
    for example in re.split(r"(?m)^\$ ", text.replace("\\\n", ""))[1:]:
        command, _, expected = example.partition("\n")
        ran = subprocess.run(
            command, shell=True, env=environment, capture_output=True, encoding="utf-8"
        )
        assert ran.returncode == 0, f"{command}\n{ran.stderr}"
        agrees = doctest.OutputChecker().check_output(expected, ran.stdout, LOOSELY)
        assert agrees, f"{command}\n{ran.stdout}"


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_give_what_they_show(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in blocks(page):
        if language == "pycon":
            check_python(text, names, page)
        else:
            check_shell(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
