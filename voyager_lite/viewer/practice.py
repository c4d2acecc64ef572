"""What practice did in an iteration, and how the best program for each room improved."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from voyager_lite.memory.challenges import ChallengeRecord, Draft, RoomRecord
from voyager_lite.records import Program
from voyager_lite.sandbox import Sandbox
from voyager_lite.store import Entry, Journal
from voyager_lite.store.codec import decode
from voyager_lite.viewer.attempts import marked_lines
from voyager_lite.viewer.camera import Camera
from voyager_lite.viewer.tracing import RERUN_LIMITS, run_traced
from voyager_lite.wiring import stored_worlds
from voyager_lite.world import World
from voyager_lite.world.challenges.catalogue import room_names

#: A draft may never stop, so it is shown for at most this many ticks. One that has passed some
#: layout, or got halfway on average, is worth watching for longer.
_POOR_TICKS, _PROMISING_TICKS = 80, 500
_UNPRACTISED = RoomRecord(look=())


def _changed_rooms(
    journal: Journal, only: int | None = None
) -> Iterator[tuple[int, str, int, RoomRecord, RoomRecord]]:
    """Each change to a room's record, as (iteration, challenge, room's index, before, after).

    Given `only`, just the changes of that iteration.
    """
    history = {(when, name): text for when, name, text in journal.history("challenges") if text}
    latest: dict[str, str] = {}
    for (iteration, name), text in history.items():
        if only in (None, iteration):
            rooms = decode(ChallengeRecord, text).rooms
            earlier = decode(ChallengeRecord, latest[name]).rooms if name in latest else ()
            for index, room in enumerate(rooms):
                before = earlier[index] if earlier else _UNPRACTISED
                if room.ticks > before.ticks:
                    yield iteration, name, index, before, room
        latest[name] = text


def inventions(journal: Journal) -> Iterator[tuple[int, str, dict[str, Any]]]:
    """Each function that a search found or changed, as (iteration, name, {"room": its number})."""
    known: set[str] = set()
    for iteration, _, index, before, room in _changed_rooms(journal):
        for solution in room.solutions:
            if room.drafts != before.drafts and solution.source not in known:
                yield iteration, solution.name, {"room": index + 1, "found": iteration}
            known.add(solution.source)


def describe_practice(journal: Journal, entry: Entry) -> list[dict[str, Any]]:
    """The rooms that were practised on in an iteration. Those that were searched have drafts."""
    iteration, described = entry.attempt.iteration, []
    seed = entry.instance.seed if entry.instance else iteration
    with Sandbox(RERUN_LIMITS) as sandbox:
        for _, name, index, before, room in _changed_rooms(journal, iteration):
            alone = stored_worlds.challenge_called(journal, name)[index : index + 1]
            new_world = partial(stored_worlds.layout, journal, alone, seed, iteration - 1)
            drafts = room.drafts if room.drafts != before.drafts else ()
            played = [
                _play(draft, previous, new_world(), new_world(), sandbox)
                for draft, previous in zip(drafts, (*drafts[:1], *drafts), strict=False)
            ]
            described.append(
                {
                    "number": index + 1,
                    "name": room_names(alone)[0],
                    "ticks": room.ticks - before.ticks,
                    "earlier_ticks": before.ticks,
                    "solutions": [solution.name for solution in room.solutions],
                    "drafts": played,
                }
            )
    return described


def _play(
    draft: Draft, previous: Draft, world: World, copy: World, sandbox: Sandbox
) -> dict[str, Any]:
    """Run a draft in `world`, and make its frames in `copy`."""
    is_promising = draft.passed or draft.progress >= 0.5
    most = min(world.ticks_allowed, _PROMISING_TICKS if is_promising else _POOR_TICKS)
    trace, failure = run_traced(Program(draft.source), world, most, sandbox)
    ticks = len(world.actions)
    if world.passed:
        ending = f"passes, in {ticks} ticks"
    elif failure is None and (goal := world.observe().room) and goal.is_met:
        ending = f"meets the conditions in {ticks} ticks, but does not leave the room"
    elif failure is None:
        ending = f"stops inside the room, after {ticks} ticks"
    elif failure.kind != "out_of_ticks":
        ending = f"fails after {ticks} ticks: {failure.message.rstrip('.')}"
    elif most == world.ticks_allowed:
        ending = f"runs out of time, after the {most} ticks that the room allows"
    else:
        ending = f"has not passed after {most} ticks, where this replay ends"
    return {
        **vars(draft),
        "program": marked_lines(previous.source, draft.source),
        "passes_here": world.passed,
        "ending": ending,
        "trace": [(point.tick, point.line) for point in trace],
        "frames": Camera(copy).record(world.actions),
    }
