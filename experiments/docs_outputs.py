"""Makes the tutorial's notebook, with its outputs, and the README's picture.

    python experiments/docs_outputs.py

It needs the dev extra. The picture shows the default run, and then the tutorial's run of rooms.
"""

import re
import tempfile
from pathlib import Path

import jupytext
import nbclient
import nbformat

import voyager_lite as vl
from voyager_lite.viewer import gif

DOCS = Path(__file__).parent.parent / "docs"
#: How many iterations of the default run are shown, up to the first milestone.
CRAFTING = 4


def is_worth_keeping(output: nbformat.NotebookNode) -> bool:
    """A notice of compiling is not, and neither is a run's whole page, which is too large."""
    return output.get("name") != "stderr" and "text/html" not in output.get("data", {})


def make_notebook(scratch: Path) -> Path:
    """Run the tutorial in `scratch`, and return the folder of its run with a library."""
    notebook = jupytext.read(DOCS / "tutorial.md")
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
    }
    nbclient.execute(notebook, cwd=str(scratch), record_timing=False)
    printed = ""
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if cell.cell_type == "code":
            cell.outputs = list(filter(is_worth_keeping, cell.outputs))
            printed += "".join(output.get("text", "") for output in cell.outputs)
    nbformat.write(notebook, DOCS / "tutorial.ipynb")
    return scratch / re.findall(r"voyager-lite view (\S+)", printed)[0]


def make_picture(scratch: Path, rooms: Path) -> None:
    """A few recipes, the invention of a skill for the first room, and the dungeon."""
    crafting = vl.learn(scratch / "crafting", iterations=20)
    milestone = min(filter(None, crafting.milestones.values()))
    with vl.Journal(rooms) as journal:
        passed = {
            entry.attempt.task.goal.name: entry.attempt.iteration
            for entry in journal.entries()
            if entry.attempt.verdict.passed
        }
    shots = gif.shots_of(crafting.folder, range(milestone - CRAFTING + 1, milestone + 1))
    shots += gif.shots_of(rooms, [passed["challenge_1"], passed["challenge_4"]])
    (DOCS / "run.gif").write_bytes(gif.encode(shots))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        make_picture(Path(folder), make_notebook(Path(folder)))
