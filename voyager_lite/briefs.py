"""Reading goals from a file or a command line: a list as people type it, or TOML."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from voyager_lite import names
from voyager_lite.errors import BadInput
from voyager_lite.goals import BULLET, parse_goal, plain
from voyager_lite.records import Goal, GoalVerb

MAX_BYTES, MAX_GOALS = 100_000, 1000
#: In a blueprint, these stand for a tile that may hold anything.
BLANKS = ". "
#: A line that names nothing in more words than this is a sentence, not a misspelt name.
_WORDS_IN_A_NAME = 3
_KINDS = {
    "attack": "a creature",
    "reach": "a biome or a layer",
    "mine": "a block that can be mined",
    "place": "something that can be placed",
    "build": "a block that can be built with",
    "eat": "a food",
    "equip": "armour",
    "use": "a block or a creature",
}


class Prose(BadInput):
    """A line is a sentence, which only a model can read."""


@dataclass(frozen=True)
class Vocabulary:
    """What a user's goals are checked against. It holds names and limits, and no rule."""

    #: By verb: what a goal can name. Under "build" are the blocks that a blueprint can.
    names: Mapping[str, frozenset[str]]
    #: The most that can be held of one item.
    stack: int
    #: The width and height of the largest blueprint.
    site: tuple[int, int]

    def spelled(self, typed: str, verb: str) -> str:
        if name := names.match(typed, self.names[verb]):
            return name
        nearest = names.suggestion(typed, self.names[verb])
        raise BadInput(f"{typed[:60]!r} is not {_KINDS.get(verb, 'an item')}.{nearest}")

    def checked(self, goal: Goal) -> Goal:
        """The goal in the world's spelling. Raises `BadInput` if it could never be met."""
        if goal.verb == "other" or goal.count < 1:
            raise BadInput("a goal needs a verb that the world can check, and a count of 1 or more")
        if goal.verb == "build":
            return Goal("build", _identifier(goal.name), blueprint=self._blueprint(goal))
        if goal.verb == "sleep":
            return Goal("sleep", count=goal.count)
        if goal.verb == "use" and not goal.item:
            raise BadInput('say what to use it on, as in "use ITEM on TARGET"')
        if goal.verb in ("get", "hold") and goal.count > self.stack:
            raise BadInput(f"no more than {self.stack} of an item can be held")
        item = goal.item and self.spelled(goal.item, "hold")
        return Goal(goal.verb, self.spelled(goal.name, goal.verb), goal.count, item)

    def to_keep(self, goal: Goal) -> Goal:
        """The goal as part of a job, where an item that is asked for is to be held at the end."""
        is_an_item = goal.verb == "get" and goal.name in self.names["hold"]
        return replace(goal, verb="hold") if is_an_item else goal

    def read(self, line: str) -> Goal:
        """The goal in a line. With no verb, an item is to be got and a creature defeated."""
        goal = parse_goal(line, default="other")
        if goal and goal.name.isdecimal():
            raise BadInput(f'a count needs its name, in the same quotes: "{goal.name} NAME"')
        if re.match(r"\D*\b0+x? ", line):
            raise BadInput("a count must be at least 1")
        if goal is not None:
            meanings: dict[str, tuple[GoalVerb, ...]] = {
                "other": ("get", "attack", "reach"),
                "mine": ("mine", "get"),  # people name the drop as often as the block
                "build": ("get",),
            }
            verbs = meanings.get(goal.verb, (goal.verb,))
            known = [verb for verb in verbs if names.match(goal.name, self.names[verb])]
            if goal.verb == "build" and not known:
                raise BadInput(f"{goal.name} has no blueprint; a TOML brief can hold one")
            if known or len(names.words(goal.name)) <= _WORDS_IN_A_NAME:
                return self.checked(replace(goal, verb=(known or verbs)[0]))
        nearest = names.suggestion(goal.name, self.names["get"]) if goal else ""
        raise Prose(f"{plain(line)[:60]!r} is not a goal, such as a count and a name.{nearest}")

    def _blueprint(self, goal: Goal) -> tuple[tuple[str, ...], ...]:
        rows, (width, height) = goal.blueprint, self.site
        if not any(map(any, rows)):
            raise BadInput(f"the blueprint of {goal.name} is empty")
        if len(rows) > height or max(map(len, rows)) > width:
            raise BadInput(f"a blueprint can be at most {width} wide and {height} high")
        return tuple(tuple(name and self.spelled(name, "build") for name in row) for row in rows)


@dataclass(frozen=True)
class Brief:
    goals: tuple[Goal, ...] = ()
    title: str = ""
    #: The whole text, when it is left for a model to read.
    prose: str = ""


class _Blueprint(BaseModel):
    model_config = ConfigDict(extra="forbid")

    plan: str
    legend: dict[Annotated[str, Field(min_length=1, max_length=1)], str]


class _TomlBrief(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str = ""
    goals: list[str] = []
    blueprints: dict[str, _Blueprint] = {}


def read_text(path: Path, most: int = MAX_BYTES) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(text) > most:
        raise BadInput(f"{path} is longer than {most:,} characters")
    return text


def read_brief(text: str, name: str, vocabulary: Vocabulary) -> Brief:
    """The goals in the text of the file `name`. Raises `BadInput` with the line or the entry."""
    if name.lower().endswith(".toml"):
        brief = _from_toml(text, name, vocabulary)
    else:
        brief = _from_list(text, name, vocabulary)
    if not 0 < len(brief.goals) <= MAX_GOALS:
        raise BadInput(f"{name} must list from 1 to {MAX_GOALS:,} goals")
    return brief


def read_goals(lines: Iterable[tuple[str, str]], vocabulary: Vocabulary) -> tuple[Goal, ...]:
    """The goals in some lines, each given after its place. Commas part goals within a line."""
    goals = []
    for place, line in lines:
        try:
            goals += [vocabulary.read(part) for part in _parts(line, vocabulary)]
        except BadInput as error:
            raise type(error)(f"{place}: {error}") from None
    return tuple(goals)


def _parts(line: str, vocabulary: Vocabulary) -> list[str]:
    parts: list[str] = []
    for part in filter(str.strip, re.split(r"[,;]\s(?:and )?", plain(line))):
        whole = parse_goal(part, default="get")
        is_one = whole and names.match(whole.name, vocabulary.names["get"])
        parts += [part] if is_one else part.split(" and ")
    return parts


def _from_list(text: str, name: str, vocabulary: Vocabulary) -> Brief:
    lines = [*(line.strip() for line in text.splitlines()), ""]
    listed: list[tuple[str, str]] = []
    headings: list[str] = []
    for number, line in enumerate(lines, 1):
        if not line or _is_rule(line):
            continue
        underlined = _is_rule(lines[number]) and not BULLET.match(line)
        if line.startswith("#") or plain(line).endswith(":") or underlined:
            headings += [line] * (not listed)
        else:
            listed.append((f"{name}, line {number}", line))
    if not headings and _is_title([line for _, line in listed], vocabulary):
        headings.append(listed.pop(0)[1])
    title = plain(headings[0].lstrip("#")).strip(":") if headings else ""
    try:
        return Brief(read_goals(listed, vocabulary), title)
    except BadInput as error:
        may_be_a_title = not headings and len(listed) > 1 and f"{listed[0][0]}:" in str(error)
        raise type(error)(f"{error}{' A title starts with #.' * may_be_a_title}") from None


def _is_rule(line: str) -> bool:
    return len(line) > 2 and not line.strip("-=*_`")


def _is_title(lines: list[str], vocabulary: Vocabulary) -> bool:
    """Whether an unmarked first line is a title. If it could be a misspelt goal, it is not."""

    def is_bulleted(line: str) -> bool:
        return bool(BULLET.match(line)) and not line.startswith("**")

    if len(lines) < 2 or is_bulleted(lines[0]):
        return False
    goal = parse_goal(lines[0], default="other")
    known = frozenset().union(*vocabulary.names.values())
    if goal and (names.match(goal.name, known) or names.suggestion(goal.name, known, likeness=0.8)):
        return False
    if is_bulleted(lines[1]):
        return True
    if goal is None or goal.verb != "other" or goal.count > 1 or "_" not in goal.name:
        return False
    return not names.match(names.words(goal.name)[-1], {names.words(name)[-1] for name in known})


def _from_toml(text: str, name: str, vocabulary: Vocabulary) -> Brief:
    try:
        table = {names.tidy(key): value for key, value in tomllib.loads(text).items()}
        file = _TomlBrief.model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        entry, is_extra = ".".join(map(str, first["loc"])), first["type"] == "extra_forbidden"
        fields = [*_TomlBrief.model_fields, *_Blueprint.model_fields]
        nearest = names.suggestion(str(first["loc"][-1]), fields) if is_extra else ""
        raise BadInput(f"{name}: {entry}: {first['msg']}.{nearest}") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{name}: {error}") from None
    builds = []
    for title, drawing in file.blueprints.items():
        try:
            builds.append(vocabulary.checked(Goal("build", title, blueprint=_rows(drawing))))
        except BadInput as error:
            raise BadInput(f"{name}: blueprints.{title}: {error}") from None
    drawn = {Goal("build", goal.name) for goal in builds}
    lines = [(f"{name}, goal {n}", line) for n, line in enumerate(file.goals, 1)]
    others = [(place, line) for place, line in lines if parse_goal(line) not in drawn]
    return Brief((*read_goals(others, vocabulary), *builds), " ".join(file.title.split()))


def _rows(drawing: _Blueprint) -> tuple[tuple[str, ...], ...]:
    legend = dict.fromkeys(BLANKS, "") | drawing.legend
    if unknown := sorted(set(drawing.plan) - set(legend) - {"\n"}):
        raise BadInput(f"the legend does not say what {unknown[0]!r} stands for")
    rows = [[legend[mark] for mark in line] for line in drawing.plan.splitlines()]
    tiles = [(x, y) for y, row in enumerate(rows) for x, name in enumerate(row) if name]
    if not tiles:
        return ()
    (left, *_, right), (top, *_, bottom) = (sorted(axis * 2) for axis in zip(*tiles, strict=True))
    return tuple(tuple(row[left : right + 1]) for row in rows[top : bottom + 1])


def _identifier(name: str) -> str:
    """A structure's name, which also names the skill that builds it."""
    if not re.fullmatch(r"[a-z0-9_]{1,40}", names.tidy(name)):
        raise BadInput("a structure's name is up to 40 plain letters, digits and spaces")
    return names.tidy(name)
