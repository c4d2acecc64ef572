"""The scenes of an iteration: some of the drafts of its practice, and then its attempt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from PIL import Image

from voyager_lite.store import Entry, Journal
from voyager_lite.viewer.attempts import marked_lines
from voyager_lite.viewer.camera import Camera, Frame
from voyager_lite.viewer.documents import Documents
from voyager_lite.viewer.dungeon import Route, route_of
from voyager_lite.viewer.gif import text
from voyager_lite.viewer.gif.rooms import draw_rooms
from voyager_lite.viewer.gif.text import RUNNING, Caption, Lines
from voyager_lite.viewer.practice import describe_practice, inventions
from voyager_lite.wiring import stored_worlds
from voyager_lite.world.art import Screen
from voyager_lite.world.art.painter import HUD_ROWS

#: The most frames: of an attempt in the open world, of one with rooms, and of a draft.
_OPEN_FRAMES, _ROOM_FRAMES, _DRAFT_FRAMES = 5, 120, 14
#: The most drafts of an iteration.
_DRAFTS = 3
DURATIONS = _FRAME_MS, _PASSED_MS, _FAILED_MS = 180, 1000, 2200
_TILE, _LEAST_HEIGHT = 28, 364
Item = TypeVar("Item")


class Shot(NamedTuple):
    image: Image.Image
    milliseconds: int


class Scenes:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._rules = journal, stored_worlds.first_rules(journal)
        self._screen = Screen(self._rules, (self._rules.book.world.view[1] + HUD_ROWS) * _TILE)
        height, width, _ = self._screen.shape
        self._size = width, max(height, _LEAST_HEIGHT)
        self._run = Documents(journal.folder).get("run")
        self._inventions = list(inventions(journal))

    def of(self, entry: Entry) -> Iterator[list[Shot]]:
        heading = self._heading(entry.attempt.iteration)
        rooms = describe_practice(self._journal, entry) if entry.practice_ticks else []
        # A room's last draft is what the attempt then runs.
        drafts = [(room, draft) for room in rooms for draft in room["drafts"][:-1]]
        for room, draft in _spread(drafts, _DRAFTS):
            yield list(self._draft(heading, room["name"], draft))
        yield list(self._attempt(heading, entry))

    def _heading(self, iteration: int) -> str:
        """It counts what had been gained when the iteration began."""
        run = self._run
        gains = sum(mark["gains"] for mark in run["timeline"][: iteration - 1])
        counted = "challenges passed" if run["challenges"] else "items"
        skills, coder = run["skills"][iteration - 1], run["status"]["coder"]
        return f"Iteration {iteration} · {counted}: {gains} · skills: {skills} · coder: {coder}"

    def _draft(self, heading: str, room: str, draft: dict[str, Any]) -> Iterator[Shot]:
        frames = draft["frames"]
        shown = range(len(frames))
        wanted = _spread(shown, _DRAFT_FRAMES) if draft["passes_here"] else shown[:_DRAFT_FRAMES]
        note = f"The best program after {draft['ticks']:,} ticks of practice."
        for index, picture in zip(
            wanted, draw_rooms(self._rules, frames, wanted, self._size), strict=True
        ):
            _, line = _point_at(draft["trace"], frames, index) or (0, 0)
            caption = Caption(heading, f"practise {room}", _listed(draft["source"], line), note)
            if index == wanted[-1]:
                score = f"{note} Progress: {draft['progress']:.0%}."
                caption = replace(caption, note=score, passed=draft["passed"] == draft["tried"])
            yield self._shot(picture or Image.new("RGB", self._size), caption)

    def _attempt(self, heading: str, entry: Entry) -> Iterator[Shot]:
        journal, attempt = self._journal, entry.attempt
        previous = attempt.iteration - 1 if attempt.round > 1 else attempt.iteration
        (earlier,) = journal.entries(previous, previous)
        program = marked_lines(earlier.attempt.program.source, attempt.program.source)
        title = str(attempt.task.goal).replace("_", " ")
        if entry.instance:
            title = f"pass {self._run['challenges'][attempt.task.goal.name].replace('+', ' + ')}"
        shots = list(self._moments(entry, Caption(heading, title, program)))
        for picture, caption in shots[:-1]:
            yield self._shot(picture, caption)
        verdict = Caption(heading, title, program, _verdict(entry), attempt.verdict.passed)
        yield self._shot(shots[-1][0], verdict)

    def _moments(self, entry: Entry, caption: Caption) -> Iterator[tuple[Image.Image, Caption]]:
        """Pictures of an attempt. In a room, the caption shows the function that is running."""
        journal = self._journal
        world = stored_worlds.start_of(journal, entry)
        actions = stored_worlds.actions_of(journal, entry)
        has_rooms = self._rules.book.mechanics is not None
        frames = Camera(stored_worlds.start_of(journal, entry)).record(actions) if has_rooms else []
        route = route_of(journal, entry, frames)
        if route is None and not entry.instance:
            parts = max(1, min(_OPEN_FRAMES, len(actions)))
            for part in np.array_split(np.array(actions, int), parts):
                world.replay(part)
                yield Image.fromarray(self._screen.draw(world)), caption
            return
        inside = [index for index, frame in enumerate(frames) if frame["room"]]
        outside = [index for index, frame in enumerate(frames) if not frame["room"]]
        wanted = sorted([*_spread(inside, _ROOM_FRAMES), *_spread(outside, 2 * _OPEN_FRAMES)])
        pictures, played = draw_rooms(self._rules, frames, wanted, self._size), 0
        for index, picture in zip(wanted, pictures, strict=True):
            if picture:
                yield picture, self._running(caption, entry, route, frames, index)
            else:
                ticks = frames[index]["tick"] - frames[0]["tick"]
                world.replay(actions[played:ticks])
                played = ticks
                yield Image.fromarray(self._screen.draw(world)), caption

    def _running(
        self, caption: Caption, entry: Entry, route: Route | None, frames: list[Frame], index: int
    ) -> Caption:
        point = route and _point_at(route.trace, frames, index)
        if not (route and point):
            return caption
        tick, line, name = point
        entered = [visit for visit in route.visits if visit.first_tick <= tick]
        now = entry.attempt.iteration
        found = [when for when, skill, _ in self._inventions if skill == name and when <= now]
        note = f"{(entered or route.visits[:1])[-1].title}  ·  {name}"
        if found and found[-1] == now:
            note += ", which practice has just found."
        elif found:
            note += f", reused from iteration {found[-1]}."
        return replace(caption, lines=_listed(route.sources[name], line), note=note)

    def _shot(self, picture: Image.Image, caption: Caption) -> Shot:
        width, height = self._size
        page = Image.new("RGB", (width + text.WIDTH, height), text.PAPER)
        page.paste(picture)
        page.paste(text.draw_caption(caption, height), (width, 0))
        return Shot(page, {None: _FRAME_MS, True: _PASSED_MS, False: _FAILED_MS}[caption.passed])


def _spread(items: Sequence[Item], most: int) -> list[Item]:
    """At most so many items, evenly spaced from the first to the last."""
    places = np.linspace(0, len(items) - 1, min(most, len(items))).round()
    return [items[int(place)] for place in places]


def _point_at(trace: Sequence[Any], frames: Sequence[Frame], index: int) -> Any:
    """The point of a trace that caused a frame, or None. Each point begins with its first tick."""
    ticks = max(1, frames[index]["tick"] - frames[0]["tick"])
    return next((point for point in reversed(trace) if point[0] < ticks), None)


def _listed(source: str, running: int) -> Lines:
    lines = enumerate(source.splitlines(), 1)
    return [(RUNNING if number == running else " ", line) for number, line in lines]


def _verdict(entry: Entry) -> str:
    attempt = entry.attempt
    if not attempt.verdict.passed:
        failure = attempt.outcome.failure
        return f"Failed. {failure.message if failure else attempt.verdict.critique}"
    kept = ", ".join(ruling.skill for ruling in entry.rulings if ruling.kept)
    return f"Passed. Into the library: {kept}" if kept else "Passed."
