"""Writing knowledge and the status into a transaction that the caller has open."""

import hashlib
import sqlite3
from dataclasses import replace

from voyager_lite.memory.lessons import hot, memory_page
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Skill, skill_files
from voyager_lite.store.checksums import with_checksum
from voyager_lite.store.codec import compact, encode
from voyager_lite.store.entries import Status
from voyager_lite.store.files import MEMORY, Files
from voyager_lite.store.knowledge_tables import Shelves, changes, shelves_of


def save(
    db: sqlite3.Connection,
    files: Files,
    status: Status,
    saved: Shelves,
    knowledge: Knowledge,
    *evidence: str,
) -> Status:
    """Write the changed knowledge and the status. The digest covers the changes and `evidence`."""
    hashed = list(evidence)
    if knowledge.lessons != saved["lessons"]:
        files.stage({MEMORY: memory_text(knowledge, status)})
    for shelf, live in shelves_of(knowledge).items():
        for key, record in changes(saved[shelf], live):
            value = None if record is None else encode(record)
            row = (status.iterations, shelf, key, value)
            version = db.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            hashed.append(compact(row))
            if record is None:
                db.execute("DELETE FROM latest WHERE shelf = ? AND key = ?", (shelf, key))
                if shelf == "skills" and key not in live:
                    files.stage(dict.fromkeys(skill_files(saved[shelf][key]), ""))
                continue
            db.execute(
                "INSERT INTO latest VALUES (?, ?, ?)"
                " ON CONFLICT (shelf, key) DO UPDATE SET id = excluded.id",
                (shelf, key, version),
            )
            if shelf == "skills":
                files.stage(_skill_texts(record, status))
    if hashed:
        status = replace(status, digest=chained(status.digest, hashed))
    skills = knowledge.library.skills.values()
    status = replace(
        status, skills=len(skills), skills_calling_skills=sum(bool(s.calls) for s in skills)
    )
    put_status(db, status)
    return status


def chained(digest: str, texts: list[str]) -> str:
    """A run's digest after a commit that wrote these texts."""
    return hashlib.sha256("\n".join([digest, *texts]).encode()).hexdigest()


def knowledge_files(knowledge: Knowledge, status: Status) -> dict[str, str]:
    """The text of every readable file that is made from the skills and the lessons."""
    texts = {MEMORY: memory_text(knowledge, status)}
    for skill in knowledge.library.skills.values():
        texts |= _skill_texts(skill, status)
    return texts


def memory_text(knowledge: Knowledge, status: Status) -> str:
    lessons = hot(knowledge.lessons)
    page = memory_page(lessons)
    return with_checksum(MEMORY, page, status) if lessons else page


def _skill_texts(skill: Skill, status: Status) -> dict[str, str]:
    (page_name, page), (script_name, script) = skill_files(skill).items()
    # The checksum does not cover a script that the user wrote, so that an older copy of the journal
    # still sees the script as an edit.
    covered = "" if skill.origin.source == "user" else script
    return {page_name: with_checksum(page_name, page, status, covered), script_name: script}


def put_status(db: sqlite3.Connection, status: Status) -> None:
    put(db, status={name: value for name, value in vars(status).items() if name != "items"})


def put(db: sqlite3.Connection, **values: object) -> None:
    db.executemany("REPLACE INTO meta VALUES (?, ?)", [(k, compact(v)) for k, v in values.items()])


def copied(knowledge: Knowledge) -> Shelves:
    return {name: dict(shelf) for name, shelf in shelves_of(knowledge).items()}
