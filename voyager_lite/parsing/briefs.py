"""A brief's file: a list, or TOML with blueprints."""

import logging
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.goals import parse_goal
from voyager_lite.parsing.lists import lay_out, read_goals
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.reading import Listed, first_mistake, parse_toml, read_text, tidy_keys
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
    #: A guess that was made in reading it.
    caveat: str = ""

    def tell_caveat(self) -> None:
        """For whoever reads the user's own file. The run's copy is read at every resume."""
        if self.caveat:
            logging.getLogger(__name__).warning(self.caveat)


class _Blueprint(BaseModel):
    model_config = ConfigDict(extra="forbid")

    plan: Annotated[list[str], Listed]
    legend: dict[Annotated[str, Field(min_length=1, max_length=1)], str]


class _TomlBrief(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = ""
    goals: Annotated[list[str], Listed] = []
    blueprints: dict[str, Annotated[_Blueprint, BeforeValidator(tidy_keys)]] = {}


def brief_text(path: Path) -> str:
    return read_text(path, MAX_CHARACTERS)


def read_brief(text: str, name: str, vocabulary: Vocabulary, stored: bool = False) -> Brief:
    """The goals in the text of the file `name`. Raises `BadInput` with the line or the entry."""
    if name.lower().endswith(".toml"):
        table = parse_toml(text, name)
        try:
            brief = _from_toml(table, vocabulary)
        except BadInput as error:
            raise type(error)(f"{name}: {error}") from None
    else:
        brief = _from_list(text, name, vocabulary)
    if not 0 < len(brief.goals) <= MAX_GOALS:
        raise BadInput(f"{name} must list from 1 to {MAX_GOALS:,} goals")
    return brief


def _from_list(text: str, name: str, vocabulary: Vocabulary) -> Brief:
    layout = lay_out(text, vocabulary)
    lines = [(f"{name}, line {number}", line) for number, line in layout.lines]
    caveat = f"{name}, line {layout.guessed}: {layout.title[:60]!r} is read as a title, not a goal."
    try:
        goals = read_goals(lines, vocabulary)
    except BadInput as error:
        may_be_a_title = not layout.title and len(lines) > 1 and f"{lines[0][0]}:" in str(error)
        raise type(error)(f"{error}{' A title starts with #.' * may_be_a_title}") from None
    return Brief(goals, layout.title, caveat=caveat if layout.guessed else "")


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
        (f"goal {number}", line)
        for number, lines in enumerate(file.goals, 1)
        for line in lines.splitlines()
        if parse_goal(line) not in drawn
    ]
    return Brief((*read_goals(lines, vocabulary), *builds), " ".join(file.title.split()))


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
