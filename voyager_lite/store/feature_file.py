"""`feature-list.json`: writing it, and reading it back after a hand edit."""

import json
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.briefs import MAX_GOALS
from voyager_lite.parsing.files import Keyed, Listed, about_line, first_mistake, tidy_keys
from voyager_lite.parsing.goals import VERBS
from voyager_lite.parsing.names import nearest, suggestion, tidy
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Feature, Goal
from voyager_lite.store.codec import as_data
from voyager_lite.store.entries import FORMAT

#: Keys refused next to a feature's `goal`: they look like part of the goal, but have no effect.
_GOAL_FIELDS = ("verb", "count", "quantity", "amount", "item", "blueprint")
_NEXT_VALUE = re.compile(r"[^\s,]")


class Mistake(BadInput):
    """A mistake in the file. `line` is 0 if the mistake is not on a particular line."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line


class _Listed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(default="", max_length=200)
    description: str = Field(default="", max_length=1000)
    #: A goal record, or a goal in words. If it is empty, the description is parsed as the goal.
    goal: Annotated[dict[str, Any] | str, Keyed] = ""
    depends_on: Annotated[tuple[str, ...], Listed] = ()
    passes: StrictBool = False


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    features: list[dict[str, Any] | str] = Field(min_length=1, max_length=10 * MAX_GOALS)


class _Record(BaseModel):
    """Validates a goal record. In `_Listed`, pydantic would report one error per union member."""

    model_config = ConfigDict(extra="forbid")

    goal: Goal


def render(features: Iterable[Feature]) -> str:
    """One feature to a line, which keeps a long list easy to search and to compare."""
    listed = (
        {
            "id": feature.id,
            "description": feature.description,
            "goal": {"verb": "", "name": "", "count": 1} | as_data(feature.goal),
            "depends_on": feature.depends_on,
            "passes": feature.passes,
            **json.loads(feature.own_fields or "{}"),
        }
        for feature in features
    )
    lines = ",\n".join(f"  {json.dumps(feature)}" for feature in listed)
    return f'{{"format": {FORMAT}, "features": [\n{lines}\n]}}\n'


def parse(text: str, old: dict[str, Feature], vocabulary: Vocabulary) -> dict[str, Feature]:
    """The features of an edited file. Raises `Mistake`."""
    features: dict[str, Feature] = {}
    for number, entry in enumerate(_entries(text), 1):
        try:
            listed, own_fields = _split(entry)
            feature = _feature(listed, old.get(listed.id), vocabulary)
            if feature.id in features:
                raise BadInput(f"{feature.id!r} is listed twice. For more, raise the first count")
        except ValidationError as error:
            line = _line_of(text, number, str(error.errors()[0]["loc"][0]))
            raise Mistake(f"features[{number}].{first_mistake(error)}", line) from None
        except BadInput as error:
            raise Mistake(f"features[{number}]: {error}", _line_of(text, number)) from None
        features[feature.id] = replace(feature, own_fields=own_fields)
    _check_order(text, features, old)
    return features


def _entries(text: str) -> Sequence[dict[str, Any] | str]:
    try:
        return _File.model_validate(tidy_keys(json.loads(text))).features
    except json.JSONDecodeError as error:
        advice = about_line(text.split("\n")[error.lineno - 1])
        if re.match(r",\s*[]}]", text[text.rfind(",", 0, error.pos + 1) :]):
            advice = " Take out the comma before the closing bracket."
        raise Mistake(f"it does not parse: {error.msg}.{advice}", error.lineno) from None
    except RecursionError:
        raise Mistake("it nests too deeply") from None
    except ValidationError as error:
        key, index, *_ = (*error.errors()[0]["loc"], None, None)
        if isinstance(index, int):
            problem = f"features[{index + 1}]: a feature is an object, or a goal in quotes"
            raise Mistake(problem, _line_of(text, index + 1)) from None
        raise Mistake(first_mistake(error, _File.model_fields), _line_of(text, 0, key)) from None
    except ValueError as error:
        raise Mistake(str(error)) from None


def _split(entry: dict[str, Any] | str) -> tuple[_Listed, str]:
    """Split an entry into the fields that the agent reads and the user's extra fields (as JSON)."""
    entry = {"description": entry} if isinstance(entry, str) else entry
    own = {key: value for key, value in entry.items() if tidy(key) not in _Listed.model_fields}
    for key in own:
        if tidy(key) in _GOAL_FIELDS:
            raise BadInput(f"{key!r} would not change the goal. Put it inside `goal`")
        if like := nearest(key, _Listed.model_fields, likeness=0.8):
            raise BadInput(f"there is no field {key[:60]!r}. Did you mean {like}?")
    ours = tidy_keys({key: value for key, value in entry.items() if key not in own})
    return _Listed.model_validate(ours), json.dumps(own) if own else ""


def _line_of(text: str, number: int, key: object = None) -> int:
    """The line where feature `number` (from 1) or its `key` starts. 0 searches the whole file."""
    start, end, decoder = 0, len(text), json.JSONDecoder()
    if number and (opening := re.search(r'(?i)"\s*features\s*"\s*:\s*\[', text)):
        end = opening.end()
        for _ in range(number):
            start = _NEXT_VALUE.search(text, end).start()  # type: ignore[union-attr]
            end = decoder.raw_decode(text, start)[1]
    keys = re.finditer(r'"([\w -]+)"\s*:', text[start:end])
    start += next((found.start() for found in keys if tidy(found[1]) == key), 0)
    return text.count("\n", 0, start) + 1


def _feature(listed: _Listed, old: Feature | None, vocabulary: Vocabulary) -> Feature:
    told = _record(listed.goal) if isinstance(listed.goal, dict) else listed.goal
    if old and told == old.goal:
        if listed.description != old.description:
            _check_description(listed.description, old.goal, vocabulary)
        feature = replace(old, description=listed.description, depends_on=listed.depends_on)
        if listed.passes == old.passes:
            return feature
        # An edit to `passes` is not trusted, whether to true or false. Clearing the proof makes the
        # verifier check the feature again.
        return replace(feature, passes=False, proof="", setbacks=0, wakes=0)
    told = told or listed.description
    goal = vocabulary.read(told) if isinstance(told, str) else vocabulary.checked(told)
    goal = vocabulary.to_keep(goal)
    outdated = old is not None and listed.description == old.description
    description = str(goal) if outdated or not listed.description else listed.description
    _check_description(description, goal, vocabulary)
    return Feature(listed.id or goal.key, description, goal, listed.depends_on)


def _record(goal: dict[str, Any]) -> Goal:
    verb = VERBS.get(tidy(str(goal.get("verb"))), goal.get("verb"))
    try:
        return _Record.model_validate({"goal": goal | {"verb": verb}}).goal
    except ValidationError as error:
        raise BadInput(first_mistake(error, [field.name for field in fields(Goal)])) from None


def _check_description(description: str, goal: Goal, vocabulary: Vocabulary) -> None:
    """Refuse a description that parses as a different goal from the one that will be checked."""
    try:
        promised = vocabulary.to_keep(vocabulary.read(description))
    except BadInput:
        return
    if promised != vocabulary.to_keep(goal):
        raise BadInput(f"{description!r} does not match the feature's goal, {goal}. Change both")


def _check_order(text: str, features: dict[str, Feature], old: dict[str, Feature]) -> None:
    def mistake(message: str, id_: str) -> Mistake:
        return Mistake(message, _line_of(text, list(features).index(id_) + 1, "depends_on"))

    for feature in features.values():
        for id_ in feature.depends_on:
            if id_ not in features:
                removed = " Take it out of `depends_on` too."
                hint = removed if id_ in old else suggestion(id_, features)
                why = f"{feature.id!r} depends on {id_!r}, which is not listed.{hint}"
                raise mistake(why, feature.id)
    try:
        TopologicalSorter({id_: f.depends_on for id_, f in features.items()}).prepare()
    except CycleError as error:
        circle = textwrap.shorten(", ".join(error.args[1][1:]), 500)
        raise mistake(f"these depend on one another: {circle}", error.args[1][0]) from None
