"""Play that is not in the journal yet: the latest moves by hand, or a program that can be undone.

It is written to a file in the run folder after every command, so that a kill loses none of it.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.records import Event, Failure
from voyager_lite.store import outputs
from voyager_lite.store.codec import decode, encode

FILE = ".play.json"
#: The folder of saved challenge games, which never enter the journal.
CHALLENGES = ".challenges"

Record = TypeVar("Record")


@dataclass(frozen=True)
class Pending:
    #: The journal's iteration count and world digest when this pending play began.
    after: tuple[int, str]
    #: The program, or None for moves by hand.
    source: str | None = None
    actions: tuple[int, ...] = ()
    events: tuple[Event, ...] = ()
    failure: Failure | None = None
    calls: tuple[tuple[str, str, int], ...] = ()

    @property
    def is_empty(self) -> bool:
        return self.source is None and not (self.actions or self.events)


def read(folder: Path, after: tuple[int, str]) -> Pending:
    """The play that was pending when the server last stopped, unless it is in the journal now."""
    pending = load(folder / FILE, Pending)
    return pending if pending and pending.after == after else Pending(after)


def write(folder: Path, pending: Pending) -> None:
    keep(folder / FILE, None if pending.is_empty else pending)


def load(file: Path, kind: type[Record]) -> Record | None:
    try:
        return decode(kind, file.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return None
    except (OSError, ValueError):
        advice = "Delete it to go on without the moves that it holds."
        raise BadInput(f"{file} cannot be read. {advice}") from None


def keep(file: Path, record: object) -> None:
    """Write a record or, given None, delete its file."""
    try:
        if record is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(exist_ok=True)
            outputs.replace_files({file: encode(record)})
    except OSError as error:
        raise Stopped(f"cannot write {file}: {error.strerror}") from None
