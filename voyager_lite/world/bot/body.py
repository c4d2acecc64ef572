"""One player's arrays, and the only Python that moves them on."""

import operator
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from voyager_lite.errors import BadInput
from voyager_lite.world.bot import navigator
from voyager_lite.world.bot.layout import BURST, CONTROLLER, SIGHTING, SIGHTS
from voyager_lite.world.engine import pages, queries, snapshots
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    CANVAS,
    COUNT,
    EVER,
    PAGE,
    STATE,
    WINDOW,
    Array,
    Row,
)
from voyager_lite.world.engine.mechanics.layout import MECHANICS
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.rooms import Room

_NO_ACTIONS = np.zeros(0, np.int64)
_NO_PAGES = np.zeros(0, PAGE)


def checked_action(action: Any, count: int) -> int:
    try:
        if 0 <= (number := operator.index(action)) < count:
            return number
    except TypeError:
        pass
    raise BadInput(f"An action is a whole number from 0 to {count - 1}, not {action!r}.")


_as_struct: Any = cache(np.ctypeslib.as_ctypes_type)


def _fast_view(records: Array) -> Any:
    """The first record's memory as a ctypes struct, whose fields are plain Python numbers."""
    return _as_struct(records.dtype).from_buffer(records)


@cache
def _nearest_first(across: int, down: int) -> list[tuple[int, int, int]]:
    """The index, dx and dy of each tile in `Body.around`, by its distance from the middle."""
    offsets = product(range(-down, down + 1), range(-across, across + 1))
    tiles = ((index, dx, dy) for index, (dy, dx) in enumerate(offsets))
    return sorted(tiles, key=lambda tile: abs(tile[1]) + abs(tile[2]))


class Body:
    """Given the `rooms` of a challenge, the player starts in the first.

    `fast_state`, `fast_mechanics` and `fast_controller` are views of the same memory as the NumPy
    records. They are several times quicker at reading one number, which every Bot call does.
    """

    def __init__(
        self,
        rules: Rules,
        seed: int,
        layer: int,
        inventory: dict[int, int],
        rooms: Sequence[Room] = (),
    ) -> None:
        self.rules = rules
        #: How far the player can see: across, and up or down.
        self.sight = rules.book.world.view[0] // 2, rules.book.world.view[1] // 2
        bag = np.zeros((EVER + 1, len(rules.slots)), np.int32)
        self.use_arrays(blank(1, STATE), bag, blank(1, MECHANICS) if rules.book.mechanics else None)
        self.canvases = blank(1, CANVAS)
        self.archive = pages.table_of(_NO_PAGES, 0, rules.pages_per_tick)
        self.atlas = pages.table_of(_NO_PAGES, 0)
        #: The rooms that can be entered, and their plans.
        self.rooms = rooms or rules.rooms
        self.plans = rules.plans_of(rooms) if rooms else rules.plans
        # The rooms still to come are no part of a snapshot, so it fits only the same challenge.
        self._label = ""
        if rooms and self.plans is not None:
            self._label = str(self.plans["goal"]["checksum"].tolist())
        self.controllers = blank(1, CONTROLLER)
        self.seen = blank((len(rules.book.layers), SIGHTS), SIGHTING)
        self.controller, self.fast_controller = self.controllers[0], _fast_view(self.controllers)
        self.actions: list[int] = []
        self._next = np.zeros(1, np.int64)
        navigator.start(self._parts(), np.uint64(seed % 2**64), layer)  # type: ignore[arg-type]
        for slot, count in inventory.items():
            self.bag[COUNT, slot], self.bag[EVER, slot] = count, count > 0
        if rooms:
            navigator.enter_challenge(self._parts())
        self.run(0)

    def use_arrays(self, states: Array, bag: Array, mechanics: Array | None) -> None:
        """Take these arrays as the world's state, without copying them."""
        self.states, self.bag, self.mechanics = states, bag, mechanics
        self.state, self.fast_state = states[0], _fast_view(states)
        self.fast_mechanics: Any = None if mechanics is None else _fast_view(mechanics)

    def _parts(self) -> tuple[Array | None, ...]:
        """The arrays that the navigator works on, with space for another tick's pages."""
        rules, archived, charted = self.rules, self.fast_state.n_pages, self.fast_controller.n_pages
        if not pages.roomy(len(self.archive), archived, rules.pages_per_tick):
            self.archive = pages.table_of(self.archive, archived, rules.pages_per_tick)
        if not pages.roomy(len(self.atlas), charted, pages.PER_TICK):
            self.atlas = pages.table_of(self.atlas, charted)
        world = (rules.tables, self.states, self.bag, self.archive, self.canvases)
        return (*world, self.mechanics, self.plans, self.controllers, self.atlas, self.seen)

    @property
    def room(self) -> Row | None:
        """The `ROOM` record, while the player is in a room."""
        if self.mechanics is None or not self.fast_state.room_floor:
            return None
        return self.mechanics[0]["room"]

    def room_number(self) -> int:
        """Counting from 1. It is 0 in the open world."""
        return self.fast_mechanics.room.number + 1 if self.fast_state.room_floor else 0

    @property
    def tick(self) -> int:
        return self.fast_state.tick

    @property
    def place(self) -> tuple[int, int, int]:
        """The player's x, y and layer."""
        state = self.fast_state
        return state.left + state.x, state.top + state.y, state.layer

    def run(self, ticks: int, actions: Array = _NO_ACTIONS) -> int:
        """One burst of `navigator.run`. The controller then holds its log."""
        status = navigator.run(self._parts(), actions, ticks)
        self.actions += self.fast_controller.actions[: self.fast_controller.n_actions]
        return status

    def step(self, action: int) -> None:
        """Like `play` for one action, and far quicker."""
        self._next[0] = action = checked_action(action, len(self.rules.action_names))
        navigator.run(self._parts(), self._next, 1)
        self.actions.append(action)

    def play(self, actions: Sequence[int] | Array) -> None:
        queue, count = np.array(actions), len(self.rules.action_names)
        if len(queue) and not (
            queue.dtype.kind in "iu" and 0 <= queue.min() <= queue.max() < count
        ):
            raise BadInput(f"An action is a whole number from 0 to {count - 1}.")
        queue = queue.astype(np.int64)
        while len(queue):
            self.run(min(len(queue), BURST), queue)
            queue = queue[self.controller["n_actions"] :]

    def unmet(self, deed: int) -> int:
        return queries.unmet_needs(self.rules.tables, self.states, self.bag, deed)

    def around(self, across: int, down: int, plane: str = "cells") -> Array:
        """The tiles within a distance of the player, by row. A hidden cell is VOID."""
        x, y = self.fast_state.x, self.fast_state.y
        tiles = self.state[plane].reshape(WINDOW, WINDOW)
        tiles = tiles[y - down : y + down + 1, x - across : x + across + 1]
        if self.mechanics is not None and plane == "cells":
            tiles = tiles.copy()
            queries.hide_shadows(self.rules.tables, self.states, tiles)
        return tiles

    def cells_around(self, across: int, down: int) -> list[tuple[int, int, int]]:
        """The cells of `around` as (cell, dx, dy), nearest first."""
        cells = self.around(across, down).ravel().tolist()
        return [(cells[index], dx, dy) for index, dx, dy in _nearest_first(across, down)]

    def survey(self, x: int, y: int, width: int, height: int, layer: int) -> Array:
        blocks = np.zeros((height, width), np.uint16)
        queries.survey(
            self.rules.tables, self.states, self.archive, self.canvases, (x, y, layer), blocks
        )
        if layer == self.state["layer"]:
            columns = np.arange(x, x + width) - self.state["left"]
            rows = np.arange(y, y + height) - self.state["top"]
            across, down = (columns >= 0) & (columns < WINDOW), (rows >= 0) & (rows < WINDOW)
            live = self.state["cells"].reshape(WINDOW, WINDOW) & BLOCK_MASK
            blocks[np.ix_(down, across)] = live[np.ix_(rows[down], columns[across])]
        return blocks

    def _mechanics_part(self) -> dict[str, Array]:
        return {} if self.mechanics is None else {"mechanics": self.mechanics}

    def digest(self) -> str:
        parts = {"state": self.states, "bag": self.bag, "archive": pages.packed(self.archive)}
        return snapshots.digest(parts, self._mechanics_part())

    def snapshot(self) -> bytes:
        parts = {
            "state": self.states,
            "bag": self.bag,
            "archive": pages.packed(self.archive),
            "atlas": pages.packed(self.atlas),
            "seen": self.seen,
            "refusals": self.controllers["refusals"],
        }
        return snapshots.pack(parts | self._mechanics_part(), self._label)

    def restore(self, snapshot: bytes) -> None:
        refusals = np.zeros(1, np.int32)
        fixed = {"state": self.states, "bag": self.bag, "seen": self.seen, "refusals": refusals}
        loose = {"archive": PAGE, "atlas": PAGE}
        what = "this challenge" if self._label else "a world"
        archive, atlas = snapshots.unpack(
            snapshot, fixed | self._mechanics_part(), loose, what, self._label
        )
        self.archive = pages.table_of(archive, len(archive), self.rules.pages_per_tick)
        self.atlas = pages.table_of(atlas, len(atlas))
        self.controller["n_pages"], self.controller["refusals"] = len(atlas), refusals[0]
        self.actions = []
