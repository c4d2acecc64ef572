"""Hand edits to a run folder: each is validated and taken in, or refused with its file and line."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.jobs.job import read_features
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.lifecycle.imports import with_goal_checked
from voyager_lite.parsing.files import parse_toml
from voyager_lite.parsing.streams import STREAM
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Origin
from voyager_lite.roles import Situation
from voyager_lite.settings import Settings, read_settings
from voyager_lite.skills_lib import Library, Skill, read_skill, skill_files
from voyager_lite.store import Ruling
from voyager_lite.store.checksums import without_checksum
from voyager_lite.store.files import FEATURES, MEMORY, PROGRESS, RULES, SETTINGS, Edit
from voyager_lite.store.survey import Survey
from voyager_lite.store.writer import Store

#: Files whose meaning cannot be changed, though their layout can, and why.
FIXED = {
    RULES: "the rules of a run change only by `resume --change-rules`",
    PROGRESS: "this file only reports on the run",
    FEATURES: "in a run of `learn`, this file only reports on the tasks",
}


def take_in_edits(
    survey: Survey,
    store: Store,
    gate: Gate,
    situation: Situation,
    vocabulary: Vocabulary,
    budgets: dict[str, Any],
) -> None:
    """Bring the folder and the journal into agreement, under new budgets.

    Every edit is checked first, so that a refusal, which raises `BadInput`, writes nothing.
    """
    settings = store.settings
    accepted: list[Edit] = []
    skills: dict[str, list[Edit]] = {}
    for edit in survey.edits:
        if edit.name == FEATURES and store.status.features:
            read_features(edit, store, vocabulary)
            continue  # the job takes it in between tasks
        if edit.name.startswith("skills/"):
            skills.setdefault("/".join(edit.name.split("/")[:2]), []).append(edit)
        elif edit.name == SETTINGS:
            settings = _edited_settings(edit, store)
        else:
            _check_other_file(edit)
        accepted.append(edit)
    wanted = settings.changed(**budgets)
    rulings: list[Ruling] = []
    for folder, edits in skills.items():
        skill = _edited_skill(folder, edits, survey, store)
        try:
            skill = with_goal_checked(skill, vocabulary)
        except BadInput as error:
            raise edits[0].refused(f"the goal of {skill.name}: {error}") from None
        rulings += _put_through_gate(skill, edits, store, gate, situation)

    store.restore(survey)
    if accepted:
        store.take_in(accepted, rulings, settings)
    store.configure(wanted)


def _edited_settings(edit: Edit, store: Store) -> Settings:
    edited = read_settings(edit.path)
    try:
        return store.settings.continued_as(edited)
    except BadInput as error:
        raise edit.refused(str(error)) from None


def _check_other_file(edit: Edit) -> None:
    if edit.name.startswith("brief."):
        raise edit.refused(f"the brief is read only once; change {FEATURES} instead")
    if edit.name == STREAM:
        raise edit.refused("the challenges of a run cannot change; start a new one with --library")
    if edit.name == MEMORY and _words(edit.text) != _words(edit.ours):
        raise edit.refused("this file is made from the lessons; your own notes go in USER.md")
    if edit.name in FIXED:
        _refuse_new_meaning(edit)


def _refuse_new_meaning(edit: Edit) -> None:
    parse: Callable[[str], object] = json.loads
    if edit.name.endswith(".toml"):
        parse = partial(parse_toml, name=edit.name)
    try:
        same = parse(without_checksum(edit.text)) == parse(without_checksum(edit.ours))
    except (ValueError, RecursionError) as error:
        raise edit.refused(f"it does not parse: {error}") from None
    if not same:
        raise edit.refused(FIXED[edit.name])


def _edited_skill(folder: str, edits: list[Edit], survey: Survey, store: Store) -> Skill:
    """The skill in a folder. The journal stands in for a file of it that is missing or stale."""
    lost = [name for name in (*survey.missing, *survey.stale) if name.startswith(f"{folder}/")]
    if not lost:
        return read_skill(store.folder / folder)
    texts = {name: store.journal.file(name) for name in lost} | {e.name: e.text for e in edits}
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in texts.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text, encoding="utf-8")
        try:
            return read_skill(Path(scratch, folder))
        except BadInput as error:
            raise BadInput(str(error).replace(scratch, str(store.folder))) from None


def _put_through_gate(
    skill: Skill, edits: list[Edit], store: Store, gate: Gate, situation: Situation
) -> list[Ruling]:
    # What a skill calls is traced, not declared.
    skill = replace(skill, origin=Origin("user", store.status.iterations), calls=())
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
        named = situation.knowledge.library.named
        # The files do not say whether a skill has been rehearsed.
        active = {name: replace(each, unrehearsed=False) for name, each in named.items()}
        members = Library({skill.name: skill}).named.values()
        changed = [replace(m, origin=skill.origin) for m in members if m != active.get(m.name)]
    rulings = [gate.admit(each, situation) for each in changed]
    for ruling in (ruling for ruling in rulings if not ruling.kept):
        script_first = max(edits, key=lambda edit: edit.path.suffix == ".py")
        raise script_first.refused(f"the gate refused {ruling.skill}, because {ruling.reason}")
    return rulings


def _prose(page: str) -> str:
    return " ".join(_words(page.lstrip().partition("\n---")[2]))


def _words(text: str) -> list[str]:
    return without_checksum(text).split()
