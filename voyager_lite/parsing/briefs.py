"""Reading a brief: a text file that lists goals, or a TOML file that may also hold blueprints."""

import logging
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import (
    Keyed,
    Listed,
    first_mistake,
    parse_toml,
    read_text,
    tidy_keys,
)
from voyager_lite.parsing.goals import parse_goal
from voyager_lite.parsing.layout import Layout
from voyager_lite.parsing.lists import Line, read_goals, unchecked_words
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Goal

MAX_CHARACTERS, MAX_GOALS = 100_000, 1000
#: In a blueprint, these stand for a tile that may hold anything.
BLANKS = ". "


@dataclass(frozen=True)
class Brief:
    goals: tuple[Goal, ...] = ()
    title: str = ""
    #: The whole text, when it is left for a model to read.
    prose: str = ""
    #: Warnings for the user: each guess made in parsing, and each part that became no goal.
    notes: tuple[str, ...] = ()

    def log_notes(self) -> None:
        """Log the notes. Call this for the user's file, not for the copy read at each resume."""
        for note in self.notes:
            logging.getLogger(__name__).warning(note)


class _Blueprint(BaseModel):
    model_config = ConfigDict(extra="forbid")

    plan: Annotated[list[str], Listed]
    legend: dict[Annotated[str, Field(min_length=1, max_length=1)], str]


class _TomlBrief(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = ""
    goals: Annotated[list[str], Listed] = []
    blueprints: dict[str, Annotated[_Blueprint, Keyed]] = {}


def brief_text(path: Path) -> str:
    return read_text(path, MAX_CHARACTERS)


def read_brief(text: str, name: str, vocabulary: Vocabulary, stored: bool = False) -> Brief:
    """The goals in the text of the file `name`. Raises `BadInput` with the line or the entry.

    `stored` is for a run's own copy, whose headings were accepted when the run started.
    """
    if name.lower().endswith(".toml"):
        table = parse_toml(text, name)
        try:
            brief = _from_toml(table, vocabulary)
        except BadInput as error:
            raise type(error)(f"{name}: {error}") from None
    else:
        brief = _from_list(text, Layout(name, vocabulary, stored))
    if not 0 < len(brief.goals) <= MAX_GOALS:
        raise BadInput(f"{name} must list from 1 to {MAX_GOALS:,} goals")
    return brief


def brief_of(texts: Iterable[str], vocabulary: Vocabulary) -> Brief:
    """The goals in some texts that have no layout, such as a command's arguments."""
    numbered = enumerate(texts, 1)
    lines = [Line(f"goal {n}", line) for n, text in numbered for line in text.splitlines()]
    return _from_lines(lines, vocabulary)


def _from_lines(lines: Sequence[Line], vocabulary: Vocabulary) -> Brief:
    return Brief(read_goals(lines, vocabulary), notes=tuple(unchecked_words(lines, vocabulary)))


def _from_list(text: str, layout: Layout) -> Brief:
    layout.read(text)
    try:
        brief = _from_lines(layout.lines, layout.vocabulary)
    except BadInput as error:
        is_the_first = str(error).startswith(f"{layout.lines[0].place}:")
        if is_the_first and len(layout.lines) > 1 and not layout.title:
            raise type(error)(f"{error} A title starts with #.") from None
        raise
    return replace(brief, title=layout.title, notes=(*layout.notes, *brief.notes))


def _from_toml(table: dict[str, Any], vocabulary: Vocabulary) -> Brief:
    try:
        file = _TomlBrief.model_validate(tidy_keys(table))
    except ValidationError as error:
        fields = [*_TomlBrief.model_fields, *_Blueprint.model_fields]
        raise BadInput(first_mistake(error, fields, top=_TomlBrief.model_fields)) from None
    builds = []
    for title, drawing in file.blueprints.items():
        try:
            builds.append(vocabulary.checked(Goal("build", title, blueprint=_rows(drawing))))
        except BadInput as error:
            raise BadInput(f"blueprints.{title[:60]}: {error}") from None
    drawn = {Goal("build", name) for name in tidy_keys(file.blueprints)}
    lines = [
        Line(f"goal {number}", line)
        for number, lines in enumerate(file.goals, 1)
        for line in lines.splitlines()
        if parse_goal(line) not in drawn
    ]
    brief = _from_lines(lines, vocabulary)
    return replace(brief, goals=(*brief.goals, *builds), title=" ".join(file.title.split()))


def _rows(drawing: _Blueprint) -> tuple[tuple[str, ...], ...]:
    plan = textwrap.dedent("\n".join(drawing.plan))
    legend = dict.fromkeys(BLANKS, "") | drawing.legend
    if unknown := sorted(set(plan) - set(legend) - {"\n"}):
        raise BadInput(f"the legend does not say what {unknown[0]!r} stands for")
    rows = [[legend[mark] for mark in line] for line in plan.split("\n")]
    tiles = [(x, y) for y, row in enumerate(rows) for x, name in enumerate(row) if name]
    if not tiles:
        return ()
    xs, ys = zip(*tiles, strict=True)
    left, right = min(xs), max(xs)
    return tuple(tuple(row[left : right + 1]) for row in rows[min(ys) : max(ys) + 1])
