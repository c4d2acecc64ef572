"""The data that the page shows about a run, as named JSON documents.

The server sends them one at a time, and an export holds them all.
"""

import hashlib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from voyager_lite.memory.ladder import Rung
from voyager_lite.parsing.streams import STREAM, stream_lines
from voyager_lite.store import Ending, Entry, Journal
from voyager_lite.store.entries import Instance
from voyager_lite.viewer import frames
from voyager_lite.viewer.attempts import describe_attempt
from voyager_lite.viewer.camera import Camera
from voyager_lite.viewer.knowledge import HISTORIES
from voyager_lite.viewer.play import pending
from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.rules.load import from_toml

#: The map of a room holds what was seen in this many ticks before an iteration, and during it.
_ROOM_MEMORY = 5000


class Documents:
    """Builds each document from the folder's current state, even if its run was replaced.

    The journal is open only during a read, so that it does not block the run's writer.
    """

    def __init__(self, folder: Path, playable: bool = False) -> None:
        self.folder, self.playable = folder, playable
        Journal(folder).close()
        #: The camera at the end of the last step served, by the run's digest and the iteration. It
        #: is cached because the next request is often for the following step.
        self._last_camera: dict[tuple[str, int], Camera] = {}

    def names(self, iterations: int) -> Iterator[str]:
        """The names of all the documents except `run`, for a run of so many iterations."""
        yield "art"
        yield from (f"known/{name}" for name in HISTORIES)
        yield from (f"step/{iteration}" for iteration in range(iterations + 1))

    def get(self, name: str) -> Any:
        """A document, or None if there is none of that name."""
        with Journal(self.folder) as journal:
            match name.split("/"):
                case ["art"]:
                    return frames.art(first_rules(journal))
                case ["pulse"]:
                    return self._pulse(journal)
                case ["run"]:
                    return self._run(journal)
                case ["known", kind] if kind in HISTORIES:
                    return HISTORIES[kind](journal)
                case ["step", number] if re.fullmatch(r"[0-9]{1,15}", number):
                    return self._step(journal, int(number))
        return None

    def world(self, journal: Journal, iteration: int) -> World:
        """A copy of the world as it was after an iteration."""
        rules, settings = _compiled(journal.rulebook(iteration)), journal.settings()
        world = World(rules, settings.seed, hints=settings.hints)
        snapshot, actions = journal.world(iteration)
        if snapshot is not None:
            world.restore(snapshot)
        world.replay(actions)
        return world

    def camera(self, journal: Journal, iteration: int) -> Camera:
        """A camera after an iteration. In a room, it has replayed the ticks since the entry."""
        world = self.world(journal, iteration)
        room, first, actions = world.body.room, iteration, list[int]()
        ticks = 0 if room is None else min(int(room["tick"]), _ROOM_MEMORY)
        while first and len(actions) < ticks and first not in journal.rule_changes():
            first, actions = first - 1, [*journal.actions(first, first), *actions]
        camera = Camera(world if first == iteration else self.world(journal, first))
        camera.follow(actions)
        return camera

    def _pulse(self, journal: Journal) -> str:
        """A hash for the page to poll. It changes with any document and with each `play` move."""
        moves = ""
        with suppress(OSError):
            moves = (self.folder / pending.FILE).read_text("utf-8", "replace")
        with suppress(OSError):
            moves += str((self.folder / pending.CHALLENGES).stat().st_mtime_ns)
        return _hash(f"{journal.status()} {_state(journal)} {self.playable} {moves}")

    def _run(self, journal: Journal) -> dict[str, Any]:
        pulse, status = self._pulse(journal), journal.status()
        firsts = defaultdict(list)
        for item, iteration in journal.items().items():
            firsts[iteration].append(item)
        passes = enumerate(journal.passes(status.iterations), 1)
        return {
            "pulse": pulse,
            # The page reloads when this changes, because its art and panels are then out of date.
            "edition": _hash(f"{journal.rulebook(-1)} {status.seed} {self.playable}"),
            "state": _state(journal),
            "pending": self.playable and (self.folder / pending.FILE).exists(),
            "playable": self.playable,
            "status": vars(status),
            "timeline": [{"passed": passed, "first_held": firsts[n]} for n, passed in passes],
            "rule_changes": journal.rule_changes(),
            "rungs": [str(rung) for rung in Rung],
            "skills": _skill_counts(journal, status.iterations),
        }

    def _step(self, journal: Journal, iteration: int) -> dict[str, Any] | None:
        entries = journal.entries(iteration - 1, iteration)
        if iteration and not (entries and entries[-1].attempt.iteration == iteration):
            return None
        if iteration and entries[-1].instance:
            return _step_in_challenge(journal, entries, entries[-1].instance)
        digest = journal.status().digest
        camera = self._last_camera.pop((digest, iteration - 1), None)
        # In a room, a cached camera could have seen more than a new one, so it is not reused.
        is_in_room = camera is not None and camera.world.body.room is not None
        if camera is None or is_in_room or iteration - 1 in journal.rule_changes():
            camera = self.camera(journal, iteration - 1)
        step = {
            "iteration": iteration,
            "attempt": describe_attempt(journal, entries) if iteration else None,
            "explored": frames.explored(camera.world),
            "frames": camera.record(journal.actions(iteration, iteration)),
        }
        self._last_camera = {(digest, iteration): camera}
        return step


def _step_in_challenge(
    journal: Journal, entries: list[Entry], instance: Instance
) -> dict[str, Any]:
    """An attempt at a challenge, replayed on the layout that it was played on."""
    attempt, described = entries[-1].attempt, describe_attempt(journal, entries)
    _, challenge = stream_lines(journal.file(STREAM))[attempt.task.goal.name]
    rules = _compiled(journal.rulebook(attempt.iteration - 1))
    world = World(rules, instance.seed, hints=journal.settings().hints, challenge=challenge)
    return {
        "iteration": attempt.iteration,
        "attempt": described | {"goal": f"{described['goal']} ({challenge})"},
        "explored": frames.explored(world),
        "frames": Camera(world).record(instance.actions),
    }


@lru_cache(maxsize=4)
def _compiled(rulebook: str) -> Rules:
    return load_rules(from_toml(rulebook))


def first_rules(journal: Journal) -> Rules:
    """The run's first rules. Rule changes keep names and ids, so their art suits the whole run."""
    return _compiled(journal.rulebook(-1))


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def _state(journal: Journal) -> str:
    if ended := journal.status().ended:
        return "Interrupted" if ended == Ending.INTERRUPTED else "Ended"
    return {True: "Live", False: "Killed", None: "Unfinished"}[journal.is_live()]


def _skill_counts(journal: Journal, iterations: int) -> list[int]:
    """The size of the library after each iteration."""
    changes: Counter[int] = Counter()
    held: dict[str, bool] = {}
    for iteration, name, text in journal.history("skills"):
        changes[iteration] += bool(text) - held.get(name, False)
        held[name] = bool(text)
    return list(itertools.accumulate(changes[n] for n in range(iterations + 1)))
