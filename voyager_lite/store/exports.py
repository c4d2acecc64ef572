"""Knowledge outside a run: an export holds `skills/`, `facts.json`, `lessons.json` and, for
plug-ins, `state.json`.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, JsonValue, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.memory import Evidence, Fact, Facts, Lesson, Thing
from voyager_lite.memory.lessons import RECURRING
from voyager_lite.parsing.files import first_mistake, read_text
from voyager_lite.records import ON_CALL, Origin
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Library, Skill, read_skills, skill_files
from voyager_lite.store import database
from voyager_lite.store.codec import compact, encode
from voyager_lite.store.journal import Journal
from voyager_lite.store.outputs import write_folder
from voyager_lite.store.remote import fetched

FACTS, LESSONS, STATE = "facts.json", "lessons.json", "state.json"
#: The most characters that each JSON file of an export may hold.
MAX_FACTS = 50_000_000


class _FactsFile(BaseModel):
    format: Literal[1]
    facts: dict[str, Fact] = {}
    things: dict[str, Thing] = {}


class _LessonsFile(BaseModel):
    format: Literal[1]
    lessons: dict[str, Lesson] = {}


class _StateFile(BaseModel):
    format: Literal[1]
    state: dict[str, JsonValue] = {}


_File = TypeVar("_File", bound=BaseModel)


def read_knowledge(folder: Path) -> Knowledge:
    """Read the knowledge in an export, or in a run's journal (ignoring edits to its files)."""
    if database.is_run(folder):
        with Journal(folder) as journal:
            return journal.knowledge()
    if not folder.is_dir():
        raise BadInput(f"{folder} is neither a run folder nor an export: there is no such folder")
    facts = _read(folder / FACTS, _FactsFile)
    lessons = _read(folder / LESSONS, _LessonsFile).lessons.values()
    state = _read(folder / STATE, _StateFile).state
    return Knowledge(
        Facts(entries=facts.facts, things=facts.things),
        Library(read_skills(folder)),
        lessons={lesson.name: lesson for lesson in lessons},
        state={key: compact(value) for key, value in state.items()},
    )


def read_library(folder: Path) -> Knowledge:
    """Like `read_knowledge`, but refuse a run with skill edits that its journal does not have."""
    if database.is_run(folder):
        with Journal(folder) as journal:
            for edit in journal.edits():
                if edit.name.startswith("skills/"):
                    raise edit.refused(
                        "the run has not taken in this edit. To keep it, run "
                        f"`voyager-lite resume {folder}` first, which puts it through the gate."
                    )
    return read_knowledge(folder)


def passed_on(knowledge: Knowledge) -> list[Skill]:
    """The skills to export: active ones, and those in the reserve only because they were unused."""
    library, reserve = knowledge.library, knowledge.reserve
    idle = [skill for skill in reserve.named.values() if not library.get(skill.name)]
    barred = {skill.name for skill in idle if skill.standing not in ON_CALL}
    barred |= {caller.name for name in barred for caller in reserve.callers(name)}
    return [*library.skills.values(), *(skill for skill in idle if skill.name not in barred)]


def _in_force(knowledge: Knowledge) -> dict[str, Lesson]:
    return {name: each for name, each in knowledge.lessons.items() if each.standing == "active"}


def gather(sources: Iterable[str | PathLike[str]]) -> Knowledge:
    """Merge the knowledge of some libraries, without screening it. Later libraries win conflicts.

    An entry's source becomes "library N", by its library's place in the list.
    """
    knowledge = Knowledge()
    for number, source in enumerate(sources, 1):
        with fetched(fspath(source)) as folder:
            other = read_library(folder)
        origin = Origin(f"library {number}")
        knowledge.facts.adopt(other.facts.entries, other.facts.things)
        knowledge.state |= other.state
        for skill in passed_on(other):
            members = tuple(replace(member, origin=origin) for member in skill.members)
            knowledge.library.put(replace(skill, origin=origin, members=members))
        for name, lesson in _in_force(other).items():
            # The library's evidence for a lesson cannot be verified, so the evidence is reset and
            # the count is capped.
            times = min(lesson.times, RECURRING)
            knowledge.lessons[name] = replace(
                lesson, times=times, evidence=Evidence(), origin=origin
            )
    return knowledge


def export(knowledge: Knowledge, folder: Path, force: bool = False) -> None:
    """Write an export to a new or empty folder. With `force`, overwrite an existing export."""
    if database.is_run(folder):
        raise BadInput(f"{folder} is not empty: it holds a run. Choose another folder.")
    texts = {
        FACTS: _text(facts=knowledge.facts.entries, things=knowledge.facts.things),
        LESSONS: _text(lessons=_in_force(knowledge)),
        "skills/": "",
    }
    if knowledge.state or (folder / STATE).exists():
        texts[STATE] = _text(state={key: json.loads(text) for key, text in knowledge.state.items()})
    for skill in passed_on(knowledge):
        texts |= skill_files(skill)
    write_folder(folder, texts, force)


def _text(**tables: Mapping[str, object]) -> str:
    def table(records: Mapping[str, object]) -> str:
        lines = (f"  {json.dumps(key)}: {encode(record)}" for key, record in records.items())
        return "{\n" + ",\n".join(lines) + "\n}"

    body = ", ".join(f'"{name}": {table(records)}' for name, records in tables.items())
    return f'{{"format": 1, {body}}}\n'


def _read(path: Path, model: type[_File]) -> _File:
    if not path.exists():
        return model.model_validate({"format": 1})
    if path.is_symlink() or not path.is_file():
        raise BadInput(f"{path} is not a plain file")
    try:
        return model.model_validate_json(read_text(path, MAX_FACTS))
    except ValidationError as error:
        raise BadInput(f"{path}: {first_mistake(error)}") from None
