"""Hand edits to a run folder: each is validated and taken in, or refused with its file and line."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from voyager_lite.agent.gate import Gate
from voyager_lite.errors import BadInput
from voyager_lite.parsing import Vocabulary
from voyager_lite.reading import parse_toml
from voyager_lite.records import Feature, Origin
from voyager_lite.roles import Situation
from voyager_lite.settings import read_settings
from voyager_lite.skills_lib import Library, read_skill, skill_files
from voyager_lite.store import feature_file
from voyager_lite.store.feature_file import FEATURES
from voyager_lite.store.files import MEMORY, RULES, SETTINGS, Edit
from voyager_lite.store.reports import PROGRESS
from voyager_lite.store.writer import Store

#: Files whose meaning cannot be changed, though their layout can, and why.
FIXED = {
    RULES: "the rules of a run change only by `resume --change-rules`",
    PROGRESS: "this file only reports on the run",
    FEATURES: "in a run of `learn`, this file only reports on the tasks",
}


def take_in_edits(edits: list[Edit], store: Store, gate: Gate, situation: Situation) -> None:
    """Raises `BadInput` at the first edit that is refused, and leaves that file as it is."""
    skills: dict[Path, list[Edit]] = {}
    for edit in edits:
        if edit.name.startswith("skills/"):
            skills.setdefault(store.folder.joinpath(*edit.name.split("/")[:2]), []).append(edit)
        elif edit.name == FEATURES and store.status.features:
            continue  # the job takes it in between tasks
        elif edit.name.startswith("brief."):
            raise edit.refused(f"the brief is read only once; change {FEATURES} instead")
        elif edit.name == SETTINGS:
            _take_in_settings(store, edit)
        elif edit.name == MEMORY and edit.text.split() != edit.ours.split():
            raise edit.refused("this file is made from the lessons; your own notes go in USER.md")
        else:
            if edit.name in FIXED:
                _refuse_new_meaning(edit)
            store.take_in([edit])
    for folder, its_edits in skills.items():
        _take_in_skill(folder, its_edits, store, gate, situation)


def read_features(edit: Edit, store: Store, vocabulary: Vocabulary) -> dict[str, Feature]:
    """A job's features as the user has edited them."""
    try:
        return feature_file.parse(edit.text, store.knowledge.features, vocabulary)
    except json.JSONDecodeError as error:
        raise edit.refused(f"it does not parse: {error.msg}", error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise edit.refused(str(error)) from None


def _take_in_settings(store: Store, edit: Edit) -> None:
    edited = read_settings(edit.path)
    try:
        store.take_in([edit], settings=store.settings.continued_as(edited))
    except BadInput as error:
        raise edit.refused(str(error)) from None


def _refuse_new_meaning(edit: Edit) -> None:
    parse: Callable[[str], object] = json.loads
    if edit.name.endswith(".toml"):
        parse = partial(parse_toml, name=edit.name)
    try:
        same = parse(edit.text) == parse(edit.ours)
    except (ValueError, RecursionError) as error:
        raise edit.refused(f"it does not parse: {error}") from None
    if not same:
        raise edit.refused(FIXED[edit.name])


def _take_in_skill(
    folder: Path, edits: list[Edit], store: Store, gate: Gate, situation: Situation
) -> None:
    # What a skill calls is traced, not declared.
    skill = replace(read_skill(folder), origin=Origin("user", store.status.iterations), calls=())
    ours = skill_files(skill)
    for edit in edits:
        # The page is written afresh for each version, which would lose any prose added to it.
        if edit.path.name == "SKILL.md" and _prose(edit.text) not in (
            "",
            _prose(edit.ours),
            _prose(ours[edit.name]),
        ):
            raise edit.refused("only the front matter can be edited; notes go in the script")
    changed = [skill]
    if skill.members:  # each member that was changed is gated, and leaves its family
        active = situation.knowledge.library.named
        members = Library({skill.name: skill}).named.values()
        changed = [replace(m, origin=skill.origin) for m in members if m != active.get(m.name)]
    rulings = [gate.admit(each, situation) for each in changed]
    for ruling in (ruling for ruling in rulings if not ruling.kept):
        script_first = max(edits, key=lambda edit: edit.path.suffix == ".py")
        raise script_first.refused(f"the gate refused {ruling.skill}, because {ruling.reason}")
    store.take_in(edits, rulings)


def _prose(page: str) -> str:
    return " ".join(page.lstrip().partition("\n---")[2].split())
