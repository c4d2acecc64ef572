"""Play that is not in the journal yet: the latest moves by hand, or a program that can be undone.

It is written to a file in the run folder after every command, so that a kill loses none of it.
"""

from dataclasses import dataclass
from pathlib import Path

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.records import Event, Failure
from voyager_lite.store import outputs
from voyager_lite.store.codec import decode, encode

FILE = ".play.json"


@dataclass(frozen=True)
class Pending:
    #: How many iterations were in the journal when it began, and the digest of their world.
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
    """What was pending when the server last ended, unless the journal has it by now."""
    try:
        pending = decode(Pending, (folder / FILE).read_text(encoding="utf-8"))
    except FileNotFoundError:
        return Pending(after)
    except (OSError, ValueError):
        advice = "Delete it to go on without the moves since the last iteration."
        raise BadInput(f"{folder / FILE} cannot be read. {advice}") from None
    return pending if pending.after == after else Pending(after)


def write(folder: Path, pending: Pending) -> None:
    try:
        if pending.is_empty:
            (folder / FILE).unlink(missing_ok=True)
        else:
            outputs.replace_files({folder / FILE: encode(pending)})
    except OSError as error:
        raise Stopped(f"cannot write {folder / FILE}: {error.strerror}") from None
