"""`feature-list.json`: writing it, and reading it back after a hand edit."""

import json
import re
import textwrap
from collections.abc import Iterable
from dataclasses import fields, replace
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.names import suggestion, tidy
from voyager_lite.parsing import MAX_GOALS, Vocabulary
from voyager_lite.parsing.goals import VERBS
from voyager_lite.reading import Listed, about_line, first_mistake, tidy_keys
from voyager_lite.records import Feature, Goal
from voyager_lite.store.codec import encode
from voyager_lite.store.entries import FORMAT

FEATURES = "feature-list.json"


_Tidied = BeforeValidator(tidy_keys)
_InWords = BeforeValidator(
    lambda value: {"description": value} if isinstance(value, str) else value
)


class _Listed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(default="", max_length=200)
    description: str = Field(default="", max_length=1000)
    #: As a record, or in words. Without it, the description is read as the goal.
    goal: Annotated[dict[str, Any] | str, _Tidied] = ""
    depends_on: Annotated[tuple[str, ...], Listed] = ()
    passes: StrictBool = False


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    features: list[Annotated[_Listed, _Tidied, _InWords]] = Field(
        min_length=1, max_length=10 * MAX_GOALS
    )


class _Record(BaseModel):
    """Apart from `_Listed`, where pydantic would report a mistake once for each form of a goal."""

    model_config = ConfigDict(extra="forbid")

    goal: Goal


def render(features: Iterable[Feature]) -> str:
    """One feature to a line, which keeps a long list easy to search and to compare."""
    listed = (
        {
            "id": feature.id,
            "description": feature.description,
            "goal": {"verb": "", "name": "", "count": 1} | json.loads(encode(feature.goal)),
            "depends_on": feature.depends_on,
            "passes": feature.passes,
        }
        for feature in features
    )
    lines = ",\n".join(f"  {json.dumps(feature)}" for feature in listed)
    return f'{{"format": {FORMAT}, "features": [\n{lines}\n]}}\n'


def parse(text: str, old: dict[str, Feature], vocabulary: Vocabulary) -> dict[str, Feature]:
    """The features of an edited file. Raises `BadInput`, or `JSONDecodeError` with the line."""
    try:
        file = _File.model_validate(tidy_keys(json.loads(text)))
    except json.JSONDecodeError as error:
        advice = about_line(text.split("\n")[error.lineno - 1])
        if re.match(r",\s*[]}]", text[text.rfind(",", 0, error.pos + 1) :]):
            advice = " Take out the comma before the closing bracket."
        raise json.JSONDecodeError(f"{error.msg}.{advice}", text, error.pos) from None
    except RecursionError:
        raise BadInput("it nests too deeply") from None
    except ValidationError as error:
        raise BadInput(first_mistake(error, [*_File.model_fields, *_Listed.model_fields])) from None
    features: dict[str, Feature] = {}
    for number, listed in enumerate(file.features, 1):
        try:
            feature = _feature(listed, old.get(listed.id), vocabulary)
        except BadInput as error:
            raise BadInput(f"features[{number}]: {error}") from None
        if feature.id in features:
            raise BadInput(f"{feature.id!r} is listed twice. For more, raise the first one's count")
        features[feature.id] = feature
    _check_order(features, old)
    return features


def _feature(listed: _Listed, old: Feature | None, vocabulary: Vocabulary) -> Feature:
    told = _record(listed.goal) if isinstance(listed.goal, dict) else listed.goal
    if old and told == old.goal:
        if listed.description != old.description:
            _check_description(listed.description, old.goal, vocabulary)
        feature = replace(old, description=listed.description, depends_on=listed.depends_on)
        if listed.passes == old.passes:
            return feature
        # Either way it is only a claim. With no proof, the verifier looks again.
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
    """A description is free text, but must not promise what the goal will not check."""
    try:
        promised = vocabulary.to_keep(vocabulary.read(description))
    except BadInput:
        return
    if promised != vocabulary.to_keep(goal):
        raise BadInput(f"{description!r} describes another goal than its own, {goal}. Change both")


def _check_order(features: dict[str, Feature], old: dict[str, Feature]) -> None:
    for feature in features.values():
        for id_ in feature.depends_on:
            if id_ not in features:
                hint = "" if id_ in old else suggestion(id_, features)
                why = f"{feature.id!r} depends on {id_!r}, which is not listed.{hint}"
                raise BadInput(why + " Take it out of `depends_on` too." * (id_ in old))
    try:
        TopologicalSorter({id_: f.depends_on for id_, f in features.items()}).prepare()
    except CycleError as error:
        circle = textwrap.shorten(", ".join(error.args[1][1:]), 500)
        raise BadInput(f"these depend on one another: {circle}") from None
