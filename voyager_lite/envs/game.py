"""What the single and the vector environment share: rules, goal, and the forms of observation."""

import itertools
import string
from collections.abc import Collection
from typing import Any

import numpy as np
from gymnasium import spaces

from voyager_lite.envs import kernels
from voyager_lite.envs.thread_pool import ThreadPool
from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.world import art
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import NONE, Array
from voyager_lite.world.engine.simd import LANES
from voyager_lite.world.world import RulesLike, World, load_rules

OBSERVATIONS = ("ids", "onehot", "pixels", "text")
METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 8}
#: The parts of the ids that are classes rather than quantities.
_CLASSES = ("blocks", "creatures", "facing", "layer")
#: A generous bound on the characters that the text spends on one name.
_TEXT_PER_NAME = 200


def check_choice(option: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise BadInput(f"{option} must be one of {', '.join(map(str, choices))}, not {value!r}.")


def check_count(option: str, value: object) -> None:
    if not isinstance(value, int | np.integer) or value < 1:
        raise BadInput(f"{option} must be a whole number, at least 1, not {value!r}.")


class Game:
    def __init__(
        self,
        rules: RulesLike,
        observation: str,
        goal: str | None,
        render_mode: str | None,
        threads: int = 1,
    ) -> None:
        check_choice("observation", observation, OBSERVATIONS)
        check_choice("render_mode", render_mode, (None, *METADATA["render_modes"]))
        self.rules, self.observation = load_rules(rules), observation
        self.render_mode, self.pool = render_mode, ThreadPool(threads)
        self._screen = art.Screen(self.rules) if observation == "pixels" else None
        self.achievement_names = tuple(self.rules.book.world.achievements) or self.rules.items
        self.aims = blank(1, kernels.AIM)
        self.aims["goal"] = NONE if goal is None else self._slot_of(goal)
        self.aims["first_achievement"] = len(self.rules.slots) - len(self.achievement_names)
        parts = self._highest_ids()
        ends = itertools.accumulate(map(len, parts.values()))
        #: Where each part of the ids lies.
        self.layout = {n: slice(e - len(parts[n]), e) for n, e in zip(parts, ends, strict=True)}
        self.highest = np.array(list(itertools.chain(*parts.values())), np.int16)
        self._scales = self.highest.astype(np.float32)
        for name in _CLASSES:
            self._scales[self.layout[name]] = 0
        widths = np.where(self._scales, 1, self.highest + 1)
        self._offsets, self._one_hot_size = np.cumsum(widths) - widths, int(widths.sum())

    def _slot_of(self, goal: str) -> int:
        known = self.rules.slots[len(self.rules.book.meters) :]
        name = names.match(str(goal), known)
        if name is None:
            hint = names.suggestion(str(goal), known)
            raise BadInput(f"The goal {goal!r} is not an item or an achievement.{hint}")
        return self.rules.slot_ids[name]

    def _highest_ids(self) -> dict[str, list[int]]:
        rules, book = self.rules, self.rules.book
        area = book.world.view[0] * book.world.view[1]
        # The last row of the view is written with whole lanes, which a tiny rulebook must pad for.
        spare = LANES - book.world.view[0] - len(book.meters) - len(rules.items)
        # No highest value is 0, since Gymnasium warns of an entry that cannot vary.
        return {
            "blocks": [len(book.blocks)] * area,
            "creatures": [max(1, len(book.creatures))] * area,
            "meters": [meter.max for meter in book.meters.values()],
            "items": [book.world.stack] * len(rules.items),
            **({"spare": [1] * spare} if spare > 0 else {}),
            **{name: [most] for name, most in kernels.STATUS.items()},
            "layer": [max(1, len(book.layers) - 1)],
        }

    def space(self) -> spaces.Space[Any]:
        if self.observation == "ids":
            return spaces.Box(0, self.highest, dtype=np.int16)
        if self.observation == "onehot":
            return spaces.Box(0, 1, (self._one_hot_size,), np.float32)
        if self._screen:
            return spaces.Box(0, 255, self._screen.shape, np.uint8)
        longest = _TEXT_PER_NAME * (len(self.rules.slots) + len(self.highest))
        return spaces.Text(longest, charset=string.printable)

    def encode(self, ids: Array, states: Array, bags: Array, mechanics: Array | None) -> Array:
        """The observations of some worlds, in any form but text."""
        rows = len(ids)
        if self.observation == "onehot":
            vectors = np.empty((rows, self._one_hot_size), np.float32)
            self.pool.run(kernels.write_one_hot, rows, ids, self._offsets, self._scales, vectors)
            return vectors
        if self._screen:
            frames = np.empty((rows, *self._screen.shape), np.uint8)
            scene = (self.rules.tables, (states, bags, mechanics), self._screen.paints)
            self.pool.run(kernels.write_pixels, rows, *scene, frames.reshape(rows, -1))
            return frames
        return ids

    def render(self, world: World) -> Array | str | None:
        if self.render_mode is None:
            return None
        return art.ansi(world) if self.render_mode == "ansi" else art.render(world)

    def masks(self, states: Array, bags: Array) -> Array:
        masks = np.empty((len(states), len(self.rules.action_names)), np.bool_)
        kernels.write_masks(self.rules.tables, states, bags, masks)
        return masks
