"""Recognising the files that we wrote in a results folder from 0.2.0, which has no manifest."""

import re
from collections.abc import Iterator
from pathlib import Path

_REPORT = re.compile(
    r"# .*\n\n(.+\n\n)?Seeds? \d+ .* 95% bootstrap interval.*\n\n\| Arm \| Runs \|"
    r"(?s:.*)\n## What a run used\n\n(\|.*\|\n)+"
)
_TABLE = re.compile(r"case,arm,seed,state,coder,rules,hints,.*,folder,digest,cause\n")
_FIGURE = re.compile(r"^!\[\w+\]\((\w+\.png)\)$", re.MULTILINE)
_CONFIG = re.compile(r'\[weights\]\n(\w+ = [\d.e-]+\n)*|prompts = "prompts"\n')
_DIFF = re.compile(r"(--- (tuned\.toml|prompts/.+)\n(?s:.*))?")


def experiment_files(folder: Path) -> Iterator[str]:
    if _TABLE.match(_text(folder / "runs.csv")):
        yield "runs.csv"
    if _REPORT.fullmatch(page := _text(folder / "report.md")):
        yield "report.md"
        yield from (name for name in _FIGURE.findall(page) if (folder / name).is_file())


def tuning_files(folder: Path) -> Iterator[str]:
    yield from (p.name for p in folder.glob("proposal-*.md") if _REPORT.fullmatch(_text(p)))
    if (folder / "tuned.diff").is_file() and _DIFF.fullmatch(_text(folder / "tuned.diff")):
        yield "tuned.diff"
        if _CONFIG.fullmatch(_text(folder / "tuned.toml")):
            yield "tuned.toml"
        # Each candidate's templates were also left in coach/.
        for copy in folder.glob("coach/*/prompts/*.jinja"):
            if _text(copy) == _text(folder / "prompts" / copy.name) != "":
                yield f"prompts/{copy.name}"


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.is_file() else ""
