"""`feature-list.json`: writing it, and reading it back after a hand edit."""

import json
from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from voyager_lite.briefs import MAX_GOALS, Vocabulary
from voyager_lite.errors import BadInput
from voyager_lite.names import suggestion
from voyager_lite.records import Feature, Goal
from voyager_lite.store.codec import encode
from voyager_lite.store.entries import FORMAT

FEATURES = "feature-list.json"


class _Listed(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str = Field(default="", max_length=200)
    description: str = Field(default="", max_length=1000)
    #: As a record, or in words. Without it, the description is read as the goal.
    goal: Goal | str = ""
    depends_on: tuple[str, ...] = ()
    passes: StrictBool = False


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1]
    features: list[_Listed] = Field(min_length=1, max_length=10 * MAX_GOALS)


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
        file = _File.model_validate(json.loads(text))
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    features: dict[str, Feature] = {}
    for listed in file.features:
        feature = _feature(listed, old.get(listed.id), vocabulary)
        if feature.id in features:
            raise BadInput(f"two features have the id {feature.id!r}")
        features[feature.id] = feature
    _check_order(features)
    return features


def _feature(listed: _Listed, old: Feature | None, vocabulary: Vocabulary) -> Feature:
    if old and listed.goal == old.goal:
        if listed.description != old.description:
            _check_description(listed.description, old.goal, vocabulary)
        feature = replace(old, description=listed.description, depends_on=listed.depends_on)
        if listed.passes == old.passes:
            return feature
        # Either way it is only a claim. With no proof, the verifier looks again.
        return replace(feature, passes=False, proof="", setbacks=0, wakes=0)
    told = listed.goal or listed.description
    goal = vocabulary.read(told) if isinstance(told, str) else vocabulary.checked(told)
    goal = vocabulary.to_keep(goal)
    outdated = old is not None and listed.description == old.description
    description = str(goal) if outdated or not listed.description else listed.description
    _check_description(description, goal, vocabulary)
    return Feature(listed.id or goal.key, description, goal, listed.depends_on)


def _check_description(description: str, goal: Goal, vocabulary: Vocabulary) -> None:
    """A description is free text, but must not promise what the goal will not check."""
    try:
        promised = vocabulary.to_keep(vocabulary.read(description))
    except BadInput:
        return
    if promised != vocabulary.to_keep(goal):
        raise BadInput(f"{description!r} describes another goal than its own, {goal}. Change both")


def _check_order(features: dict[str, Feature]) -> None:
    for feature in features.values():
        for id_ in feature.depends_on:
            if id_ not in features:
                nearest = suggestion(id_, features)
                raise BadInput(f"{feature.id!r} depends on {id_!r}, which is not listed.{nearest}")
    try:
        TopologicalSorter({id_: f.depends_on for id_, f in features.items()}).prepare()
    except CycleError as error:
        raise BadInput(f"these depend on one another: {', '.join(error.args[1][1:])}") from None
