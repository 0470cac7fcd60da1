"""The example notebook runs, and the manual's pictures are those that the code now draws."""

from pathlib import Path
from runpy import run_path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


def test_each_cell_of_the_notebook_shows_a_picture(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code"]
    assert len(shown) > 5
    assert all("image/png" in each or "image/gif" in each["text/html"] for each in shown)


def test_the_pictures_of_the_surfaces_are_up_to_date():
    script = run_path(str(ROOT / "docs" / "draw_surfaces.py"))
    kept = {path.stem: path.read_text(encoding="utf-8") for path in script["FOLDER"].iterdir()}
    assert kept == {name: script["picture"](each) for name, each in script["SURFACES"].items()}
