"""Knowledge outside a run: an export is a folder with `skills/` and `facts.json`."""

import json
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.memory import Fact, Facts, Thing
from voyager_lite.records import Origin
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Library, read_skills, skill_files
from voyager_lite.store import database
from voyager_lite.store.codec import encode
from voyager_lite.store.journal import Journal

FACTS = "facts.json"
MAX_FACTS_BYTES = 50_000_000


class _FactsFile(BaseModel):
    format: Literal[1]
    facts: dict[str, Fact]
    things: dict[str, Thing]


def read_knowledge(folder: Path) -> Knowledge:
    """What a run folder or an export knows. Of a run, that is what its journal has verified."""
    if (folder / database.NAME).exists():
        with Journal(folder) as journal:
            return journal.knowledge()
    if not folder.is_dir():
        raise BadInput(f"{folder} is neither a run folder nor an export")
    return Knowledge(_read_facts(folder / FACTS), Library(read_skills(folder)))


def gather(folders: Iterable[str | PathLike[str]]) -> Knowledge:
    """The skills and facts of some libraries, to start another world with. A later one wins."""
    knowledge = Knowledge()
    for folder in folders:
        other = read_knowledge(Path(folder))
        knowledge.facts.adopt(other.facts.entries, other.facts.things)
        for skill in other.library.skills.values():
            knowledge.library.put(replace(skill, origin=Origin("library")))
    return knowledge


def export(knowledge: Knowledge, folder: Path) -> None:
    """Write an export, all or nothing, to a folder that is new or empty."""
    texts = {FACTS: _facts_text(knowledge.facts)}
    for skill in knowledge.library.skills.values():
        texts |= skill_files(skill)
    try:
        if folder.exists() and any(folder.iterdir()):
            raise BadInput(f"{folder} is not empty. Choose another folder.")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".export-", dir=folder.parent) as scratch:
            draft = Path(scratch, "export")
            (draft / "skills").mkdir(parents=True)
            for name, text in texts.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_text(text, encoding="utf-8", newline="\n")
            if folder.exists():
                folder.rmdir()
            draft.rename(folder)
    except OSError as error:
        raise BadInput(f"cannot write {folder}: {error.strerror}") from None


def _facts_text(facts: Facts) -> str:
    def table(records: dict[str, Fact] | dict[str, Thing]) -> str:
        lines = (f"  {json.dumps(key)}: {encode(record)}" for key, record in records.items())
        return "{\n" + ",\n".join(lines) + "\n}"

    return f'{{"format": 1, "facts": {table(facts.entries)}, "things": {table(facts.things)}}}\n'


def _read_facts(path: Path) -> Facts:
    if not path.exists():
        return Facts()
    try:
        if not path.is_file() or path.stat().st_size > MAX_FACTS_BYTES:
            raise BadInput(f"not a file of at most {MAX_FACTS_BYTES:,} bytes")
        file = _FactsFile.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except ValidationError as error:
        first = error.errors()[0]
        entry = ".".join(map(str, first["loc"]))
        raise BadInput(": ".join(filter(None, (str(path), entry, first["msg"])))) from None
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: {error}") from None
    return Facts(entries=file.facts, things=file.things)
