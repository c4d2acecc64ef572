"""The tutorial's page is its source. The notebook is made from it, and is run here."""

import re
from pathlib import Path

import jupytext
import nbclient

import voyager_lite as vl

DOCS = Path(__file__).parent.parent / "docs"


def cells(name):
    return [(cell.cell_type, cell.source) for cell in jupytext.read(DOCS / name).cells]


def test_the_notebook_says_what_the_page_says():
    advice = "run: python experiments/docs_outputs.py"
    assert cells("tutorial.ipynb") == cells("tutorial.md"), advice


def test_the_world_that_students_play_starts_with_a_tree_in_view():
    seed = re.search(r"play --seed (\d+)", (DOCS / "tutorial.md").read_text(encoding="utf-8"))[1]
    assert "oak_log" in [thing.name for thing in vl.World(seed=int(seed)).observe().nearby]


def dungeon_ticks(report):
    return int(re.search(r"\+\S+ +([\d,]+) ticks", report)[1].replace(",", ""))


def test_the_notebook_runs_and_shows_what_it_promises(tmp_path):
    notebook = jupytext.read(DOCS / "tutorial.ipynb")
    nbclient.execute(notebook, cwd=tmp_path, timeout=600)
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    by_hand, _, tried, invented, reused, forgotten = (
        "".join(output.get("text", "") for output in cell) for cell in outputs
    )
    assert "Ahead: lava" in by_hand and "image/png" in outputs[0][-1].data
    assert re.search(r"repeat_my_moves passes \d of 20\ncross_moat passes 20 of 20", tried)
    assert "100% of the way" in invented and 'bot.place("dirt")' in invented
    assert re.findall(r"def (\w+)", reused) == ["main"], "the dungeon takes no new function"
    assert dungeon_ticks(reused) < dungeon_ticks(forgotten)
    assert all("<iframe" in outputs[cell][-1].data["text/html"] for cell in (3, 5))
