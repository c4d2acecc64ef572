"""The data that the page shows about a run, as named JSON documents.

The server sends them one at a time, and an export holds them all.
"""

import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from voyager_lite.memory.ladder import Rung
from voyager_lite.records import TaskRecord
from voyager_lite.store import Ending, Journal
from voyager_lite.store.codec import decode
from voyager_lite.viewer import frames
from voyager_lite.viewer.attempts import describe_attempt
from voyager_lite.viewer.camera import Camera
from voyager_lite.viewer.comparison import check_comparable, describe_costs
from voyager_lite.viewer.dungeon import route_of
from voyager_lite.viewer.knowledge import HISTORIES
from voyager_lite.viewer.play import pending
from voyager_lite.viewer.practice import describe_practice
from voyager_lite.wiring import stored_worlds
from voyager_lite.world import World

#: The map of a room holds what was seen in this many ticks before an iteration, and during it.
_ROOM_MEMORY = 5000
_ITERATION = re.compile(r"[0-9]{1,15}")


class Documents:
    """Builds each document from the folder's current state, even if its run was replaced.

    The journal is open only during a read, so that it does not block the run's writer.
    """

    def __init__(self, folder: Path, playable: bool = False, beside: Path | None = None) -> None:
        """`beside` is a second run to compare with. Its documents' names begin with "beside/"."""
        self.folder, self.playable = folder, playable
        self._beside = None if beside is None else Documents(beside)
        with Journal(folder) as journal:
            self._check_beside(journal)
        #: The camera at the end of the last step served, by the run's digest and the iteration. It
        #: is cached because the next request is often for the following step.
        self._last_camera: dict[tuple[str, int], Camera] = {}

    def everything(self) -> Iterator[tuple[str, Any]]:
        """Every document that the page can ask for, with its name."""
        run = self.get("run")
        yield "run", run
        iterations = range(len(run["timeline"]) + 1)
        names = ["art", *(f"known/{name}" for name in HISTORIES)]
        names += [f"step/{iteration}" for iteration in iterations]
        if run["status"]["practice_ticks"]:
            names += [f"practice/{iteration}" for iteration in iterations[1:]]
        if run["beside"]:
            names += ["costs", "beside/costs"]
            names += [f"beside/step/{n}" for n in range(len(run["beside"]["timeline"]) + 1)]
        yield from ((name, self.get(name)) for name in names)

    def get(self, name: str) -> Any:
        """A document, or None if there is none of that name."""
        if self._beside and name.startswith("beside/"):
            return self._beside.get(name.removeprefix("beside/"))
        with Journal(self.folder) as journal:
            match name.split("/"):
                case ["art"]:
                    return frames.art(stored_worlds.first_rules(journal))
                case ["pulse"]:
                    return self._pulse(journal)
                case ["run"]:
                    return self._run(journal)
                case ["costs"]:
                    return describe_costs(journal)
                case ["known", kind] if kind in HISTORIES:
                    return HISTORIES[kind](journal)
                case ["step", number] if _ITERATION.fullmatch(number):
                    return self._step(journal, int(number))
                case ["practice", number] if _ITERATION.fullmatch(number):
                    entries = journal.entries(int(number), int(number))
                    return describe_practice(journal, entries[0]) if entries else None
        return None

    def _check_beside(self, journal: Journal) -> None:
        if self._beside:
            with Journal(self._beside.folder) as other:
                check_comparable(journal, other)

    def _pulse(self, journal: Journal) -> str:
        """A hash for the page to poll. It changes with any document and with each `play` move."""
        moves = ""
        with suppress(OSError):
            moves = (self.folder / pending.FILE).read_text("utf-8", "replace")
        with suppress(OSError):
            moves += str((self.folder / pending.CHALLENGES).stat().st_mtime_ns)
        beside = self._beside and self._beside.get("pulse")
        return short_hash(f"{journal.status()} {_state(journal)} {self.playable} {moves} {beside}")

    def _run(self, journal: Journal) -> dict[str, Any]:
        self._check_beside(journal)  # either run may have been replaced
        pulse = self._pulse(journal)
        status = journal.status()
        stream = stored_worlds.stream_of(journal)
        gains = _first_passes(journal) if stream else Counter(journal.items().values())
        passes = enumerate(journal.passes(status.iterations), 1)
        kind = f"{self.playable} {bool(stream)} {bool(self._beside)}"
        return {
            "pulse": pulse,
            # The page reloads when this changes, because its art and panels are then out of date.
            "edition": short_hash(f"{journal.rulebook(-1)} {status.seed} {kind}"),
            "state": _state(journal),
            "pending": self.playable and (self.folder / pending.FILE).exists(),
            "playable": self.playable,
            "status": vars(status),
            "challenges": stream or None,
            # The gains are the items first held or, with challenges, the challenges first passed.
            "timeline": [{"passed": passed, "gains": gains[n]} for n, passed in passes],
            "rule_changes": journal.rule_changes(),
            "forks": [
                {"at": fork.iteration, "text": fork.described(Path(fork.parent).name)}
                for fork in journal.forks()
            ],
            "rungs": [str(rung) for rung in Rung],
            "skills": _skill_counts(journal, status.iterations),
            "beside": self._beside and self._beside.get("run"),
        }

    def _step(self, journal: Journal, iteration: int) -> dict[str, Any] | None:
        if iteration == 0:
            world = self._first_world(journal)
            return {"iteration": 0, "attempt": None, "route": None, **_replay(Camera(world), [])}
        entries = journal.entries(iteration - 1, iteration)
        if not (entries and entries[-1].attempt.iteration == iteration):
            return None
        entry, attempt = entries[-1], describe_attempt(journal, entries)
        if entry.instance:
            attempt["goal"] += (
                f" ({stored_worlds.stream_of(journal)[entry.attempt.task.goal.name]})"
            )
            replay = _replay(Camera(stored_worlds.start_of(journal, entry)), entry.instance.actions)
        else:
            replay = self._replay_in_open_world(journal, iteration)
        route = route_of(journal, entry, replay["frames"])
        return {
            "iteration": iteration,
            "attempt": attempt,
            "route": route and asdict(route),
            **replay,
        }

    def _first_world(self, journal: Journal) -> World:
        """The open world, unless the run is set challenges and so never plays there."""
        if names := list(stored_worlds.stream_of(journal)):
            challenge = stored_worlds.challenge_called(journal, names[0])
            return stored_worlds.layout(journal, challenge, journal.status().seed, -1)
        return stored_worlds.open_world(journal, -1)

    def _replay_in_open_world(self, journal: Journal, iteration: int) -> dict[str, Any]:
        digest = journal.status().digest
        camera = self._last_camera.pop((digest, iteration - 1), None)
        # In a room, a cached camera could have seen more than a new one, so it is not reused.
        is_in_room = camera is not None and camera.world.body.room is not None
        if camera is None or is_in_room or iteration - 1 in journal.rule_changes():
            camera = camera_after(journal, iteration - 1)
        replay = _replay(camera, journal.actions(iteration, iteration))
        self._last_camera = {(digest, iteration): camera}
        return replay


def camera_after(journal: Journal, iteration: int) -> Camera:
    """A camera after an iteration. In a room, it has replayed the ticks since the entry."""
    world = stored_worlds.open_world(journal, iteration)
    room, first, actions = world.body.room, iteration, list[int]()
    ticks = 0 if room is None else min(int(room["tick"]), _ROOM_MEMORY)
    while first and len(actions) < ticks and first not in journal.rule_changes():
        first, actions = first - 1, [*journal.actions(first, first), *actions]
    camera = Camera(world if first == iteration else stored_worlds.open_world(journal, first))
    camera.follow(actions)
    return camera


def _replay(camera: Camera, actions: Sequence[int]) -> dict[str, Any]:
    return {"explored": frames.explored(camera.world), "frames": camera.record(actions)}


def _first_passes(journal: Journal) -> Counter[int]:
    """By iteration, how many challenges were passed for the first time."""
    firsts: dict[str, int] = {}
    for iteration, key, text in journal.history("tasks"):
        if text and (task := decode(TaskRecord, text)).passes and task.goal.verb == "pass":
            firsts.setdefault(key, iteration)
    return Counter(firsts.values())


def short_hash(text: str) -> str:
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
