"""Making a run folder."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from voyager_lite.errors import BadInput
from voyager_lite.roles import Knowledge
from voyager_lite.settings import Settings
from voyager_lite.store import database, fork_points
from voyager_lite.store.entries import Status
from voyager_lite.store.files import FEATURES, MEMORY, PROGRESS, RULES, SETTINGS, Files
from voyager_lite.store.lock import locked
from voyager_lite.store.outputs import sync_folder
from voyager_lite.store.saving import copied, memory_text, put, save


def refuse_clutter(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder that has no journal but already holds a file with one of these names."""
    found = next((name for name in names if (folder / name).exists()), None)
    if found and not database.is_run(folder):
        raise BadInput(f"{folder} holds {found} but no {database.NAME}. Choose another folder.")


def create(
    folder: Path,
    settings: Settings,
    status: Status,
    knowledge: Knowledge,
    world_digest: str,
    rulebook: str,
    made_with: Mapping[str, str],
    files: Mapping[str, str],
) -> None:
    """Create a run folder atomically: the run exists only once its journal is renamed in place."""
    texts = {
        SETTINGS: settings.to_toml(made_with),
        RULES: rulebook,
        MEMORY: memory_text(knowledge, status),
        **files,
    }
    refuse_clutter(folder, [*texts, PROGRESS, FEATURES, "skills", database.LOG])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise BadInput(f"cannot make the folder {folder}: {error.strerror}") from None
    draft = folder / f".{database.NAME}"
    with database.explained(folder), locked(folder):
        if database.is_run(folder):
            raise BadInput(f"another process has just started a run in {folder}")
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as db:
            db.executescript(f"PRAGMA journal_mode = OFF; BEGIN; {database.SCHEMA}")
            database.add_newer_tables(db)
            readable = Files(db, folder)
            status = save(db, readable, status, copied(Knowledge()), knowledge, world_digest)
            readable.stage(texts)
            put(db, settings=settings.model_dump(), made_with=made_with, rulebook=rulebook)
            put(db, world=world_digest)
            fork_points.mark(db, status)
            db.commit()
        draft.replace(folder / database.NAME)
        sync_folder(folder)
        with suppress(PermissionError):  # a folder can be writable without being readable
            sync_folder(folder.parent)
