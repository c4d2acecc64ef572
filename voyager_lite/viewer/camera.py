"""Following a world tick by tick, and making the frames that the page shows."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from voyager_lite.viewer.frames import MOST_FRAMES, as_text
from voyager_lite.viewer.room_goal import describe_goal
from voyager_lite.world import World
from voyager_lite.world.art.painter import SLEEP_GLOOM, gloom
from voyager_lite.world.art.sight import Sight
from voyager_lite.world.art.sprites import POSES
from voyager_lite.world.engine.layout import BLOCK_MASK, COUNT, REST, WINDOW
from voyager_lite.world.engine.mechanics.layout import (
    AMOUNT,
    FIXED,
    INPUT_PORT,
    ITEM,
    LEVEL,
    LOCKED,
    MARK,
    NUMBER_MASK,
    OUTPUT_PORT,
    ROOM_MARGIN,
    STACKS,
)

Frame = dict[str, Any]
_CONTENTS = [*range(ITEM, ITEM + STACKS), *range(AMOUNT, AMOUNT + STACKS)]


class Camera:
    """Steps its own copy of a world, and remembers the tiles seen in a room (the Bot does not)."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._scene = _Scene(world) if world.rules.book.mechanics else None

    def follow(self, actions: Sequence[int]) -> None:
        """Step the world through some actions without making frames."""
        if self._scene is None:
            self.world.replay(actions)
            return
        for action in actions:
            self.world.step(action)
            self._scene.look()

    def record(self, actions: Sequence[int], most: int = MOST_FRAMES) -> list[Frame]:
        """Play some actions, and return a frame for the start and for each tick, up to `most`.

        After the first frame, `counts`, `tiles` and `goal` hold only what has changed.
        """
        rules, stride = self.world.rules, len(actions) // (most + 1) + 1
        counts = self.world.body.bag[COUNT, : len(rules.book.meters) + len(rules.items)]
        frames, shown = [], np.zeros_like(counts)
        ends = {*range(0, len(actions), stride), len(actions)}
        if self._scene and actions:  # the last tick may leave a room, whose goal is then gone
            ends.add(len(actions) - 1)
        for start, end in itertools.pairwise([0, *sorted(ends)]):
            self.follow(actions[start:end])
            changed = (counts != shown).nonzero()[0].tolist()
            frame = _view(self.world) | {
                "counts": {rules.slots[i]: int(counts[i]) for i in changed}
            }
            frames.append(frame | self._scene.changes(end == 0) if self._scene else frame)
            shown[:] = counts
        return frames


def _view(world: World) -> Frame:
    """The player, and the blocks and creatures around them."""
    body, state = world.body, world.body.state
    width, height = world.rules.book.world.view
    across, down, left, top = width // 2, height // 2, int(state["x"]), int(state["y"])
    x, y, layer = body.place
    daylight = float(world.rules.tables[0]["daylight"][state["clock"]])
    return {
        "tick": body.tick,
        "x": x,
        "y": y,
        "layer": layer,
        "pose": POSES.index("asleep") if state["asleep"] else int(state["facing"]),
        "gloom": gloom(state["asleep"], layer, daylight),
        "blocks": as_text(body.around(across, down) & BLOCK_MASK),
        "creatures": [
            (there - left, below - top, 4 * kind + way)
            for there, below, kind, way, *_ in state["creatures"][: state["n_creatures"]].tolist()
            if abs(there - left) <= across and abs(below - top) <= down
        ],
    }


def _notes(mark: int) -> str:
    """Describe the bits of a tile's MARK column in words."""
    kind = "input" if mark & INPUT_PORT else "output" if mark & OUTPUT_PORT else "mark"
    notes = {f"{kind} {mark & NUMBER_MASK}": NUMBER_MASK, "fixed": FIXED, "locked": LOCKED}
    return ", ".join(note for note, bits in notes.items() if mark & bits)


class _Scene:
    """What mechanics add to a frame: the state of tiles and, in a room, its place and its goal.

    In a room, every tile that has been seen is shown in its current state, so that a distant
    circuit or flood can be watched. After a challenge is passed, its room is still shown.
    """

    def __init__(self, world: World) -> None:
        self._world, self._sight = world, Sight()
        #: The room or region that the world's window covers: now, and as last sent to the page.
        self._place: tuple[int, ...] = ()
        self._sent_place: tuple[int, ...] = ()
        self._sent_tiles = np.zeros(0, np.int32)
        self._sent_goal: Frame | None = None
        self._door: Frame = {}
        self.look()

    def look(self) -> None:
        """Update the scene from the world's state after a tick."""
        world, body = self._world, self._world.body
        state, room = body.state, body.room
        if world.passed and self._place:
            x, y, _ = body.place
            self._door = self._door or {"x": x, "y": y, "passed": True}
            return
        assert body.mechanics is not None
        corner = int(state["left"]), int(state["top"])
        which = () if room is None else (int(room["entrance"]), int(room["plan"]))
        if room is None or self._place != (*corner, state["layer"], *which):
            self._sight.seen[:] = False
        self._place = (*corner, int(state["layer"]), *which)
        self._sight.look(world)
        seen = self._sight.seen.nonzero()[0]
        states = body.mechanics["tiles"][0, seen]
        blocks = state["cells"][seen] & BLOCK_MASK
        #: A row for each tile: its index, block, level, mark, layers, and the stacks that it holds.
        self._tiles = np.column_stack(
            [seen, blocks, states[:, [LEVEL, MARK]], self._sight.layers[seen], states[:, _CONTENTS]]
        )
        self._creatures = state["creatures"][: state["n_creatures"]].copy()
        self._room = None
        if room is not None:
            left, top = (side + ROOM_MARGIN for side in corner)
            size = {side: int(room["goal"][side]) for side in ("width", "height")}
            time = {"tick": int(room["tick"]), "testing": bool(room["step"])}
            self._room = {"left": left, "top": top, **size, **time}

    def changes(self, from_scratch: bool) -> Frame:
        """The fields that the scene adds to a frame, or replaces in it."""
        world = self._world
        is_new = from_scratch or self._place != self._sent_place
        frame = {
            "cleared": is_new,
            "room": self._room,
            "tiles": self._changed_tiles(is_new),
            "gloom": SLEEP_GLOOM if world.body.state["asleep"] else 0,
            **self._door,
        }
        x, y, _ = world.body.place
        frame["creatures"] = self._creatures_around(frame.get("x", x), frame.get("y", y))
        goal = self._sent_goal if self._door else describe_goal(world.body)
        if is_new or goal != self._sent_goal:
            frame["goal"] = goal
        self._sent_place, self._sent_goal = self._place, goal
        return frame

    def _changed_tiles(self, is_new: bool) -> list[list[Any]]:
        """The changed tiles, each as [x, y, block, level, notes, layers, *its [item, count]s]."""
        tiles, (left, top, *_), slots = self._tiles, self._place, self._world.rules.slots
        if is_new:
            self._sent_tiles = np.full((WINDOW * WINDOW, tiles.shape[1]), -1)
        changed = tiles[(self._sent_tiles[tiles[:, 0]] != tiles).any(axis=1)]
        self._sent_tiles[changed[:, 0]] = changed
        listed = []
        for at, block, level, mark, *rest in changed.tolist():
            layers, contents = rest[: -len(_CONTENTS)], rest[-len(_CONTENTS) :]
            stacks = zip(contents[:STACKS], contents[STACKS:], strict=True)
            holds = [(slots[item], count) for item, count in stacks if item]
            x, y = left + at % WINDOW, top + at // WINDOW
            listed.append([x, y, block, level, _notes(mark), layers, *holds])
        return listed

    def _creatures_around(self, x: int, y: int) -> list[tuple[int, int, int, float]]:
        """The visible creatures and any stationary ones seen before, with their health fraction."""
        species, (left, top, *_) = self._world.rules.tables[0]["species"], self._place
        shown = []
        for there, below, kind, way, health, *_ in self._creatures.tolist():
            tiles = self._sight.seen if species[kind]["behaviour"] == REST else self._sight.in_sight
            if tiles[below * WINDOW + there]:
                share = round(health / max(1, int(species[kind]["health"])), 2)
                shown.append((left + there - x, top + below - y, 4 * kind + way, share))
        return shown
