"""How an entry is stored once it is long, and how any stored entry is read.

An entry's two observations list the whole inventory, which grows with the run. Most readers want
only the rest. So a long entry is stored as one line of JSON without its observations, followed by
the whole entry, compressed by zlib. The observations are decoded when they are first used.
"""

import json
import zlib
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from voyager_lite.records import Event, Failure, Observation, Outcome
from voyager_lite.store import database
from voyager_lite.store.codec import as_data, compact, from_data, unpacked
from voyager_lite.store.entries import Entry

#: An entry reaches this length at about 300 items.
LONGEST_PLAIN = 16_000


def stored_forms(entry: Entry) -> tuple[str, str | bytes]:
    """The entry's JSON, which goes into the digest, and what to store for it."""
    data = as_data(entry)
    text = compact(data)
    if len(text) <= LONGEST_PLAIN:
        return text, text
    outcome = data["attempt"]["outcome"]
    del outcome["before"], outcome["after"]
    outcome["ticks"] = entry.attempt.outcome.ticks
    return text, compact(data).encode() + b"\n" + zlib.compress(text.encode(), 1)


def read_entry(stored: str | bytes, folder: Path) -> Entry:
    """`folder` is named in the error, if the observations turn out to be damaged."""
    data, whole = _split(stored)
    if whole:
        summary = from_data(_Summary, data["attempt"]["outcome"])
        outcome = data["attempt"]["outcome"] = object.__new__(StoredOutcome)
        vars(outcome).update(vars(summary), _compressed=whole, _folder=folder)
    return from_data(Entry, data)


def has_passed(stored: str | bytes) -> bool:
    return bool(_split(stored)[0]["attempt"]["verdict"]["passed"])


def _split(stored: str | bytes) -> tuple[Any, bytes]:
    """An entry's data and, if that lacks the observations, the whole entry in compressed form."""
    if isinstance(stored, bytes) and stored.startswith(b"{"):
        line, whole = stored.split(b"\n", 1)
        return json.loads(line), whole
    return json.loads(unpacked(stored)), b""  # format 2 has no line before the compressed entry


@dataclass(frozen=True)
class _Summary:
    """An outcome without its observations."""

    ticks: int
    events: tuple[Event, ...] = ()
    failure: Failure | None = None
    calls: tuple[tuple[str, str, int], ...] = ()


class StoredOutcome(Outcome):
    """An outcome that decodes `before` and `after` on first use, and equals the original."""

    _compressed: bytes
    _folder: Path

    @cached_property
    def before(self) -> Observation:
        return self._observations[0]

    @cached_property
    def after(self) -> Observation:
        return self._observations[1]

    @cached_property
    def ticks(self) -> int:
        """`read_entry` fills this in, so only a changed copy has to work it out."""
        return super().ticks

    @cached_property
    def _observations(self) -> list[Observation]:
        with database.parsing(self._folder):
            outcome = json.loads(unpacked(self._compressed))["attempt"]["outcome"]
            return [from_data(Observation, outcome[name]) for name in ("before", "after")]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Outcome):
            return NotImplemented
        return all(getattr(self, f.name) == getattr(other, f.name) for f in fields(Outcome))
