"""What a single and a vector environment share: the rules, the settings and the spaces."""

import inspect
import itertools
import string
import sys
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from gymnasium import spaces

from voyager_lite.envs import kernels
from voyager_lite.envs.observations import BINARY, ONE_HOT, parts_of
from voyager_lite.envs.records import CONFIG, EPISODE, Challenges
from voyager_lite.envs.thread_pool import ThreadPool
from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.world import art
from voyager_lite.world.art.screen import screen_of
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import NONE, Array
from voyager_lite.world.world import RulesLike, World, load_rules

Info = dict[str, Any]
#: The states, the bags and the mechanics (or None) of some worlds, with a row for each.
Worlds = tuple[Array, Array, Array | None]
OBSERVATIONS = ("ids", "onehot", "pixels", "text")
METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 8}
#: A generous bound on the characters that the text spends on one name.
_TEXT_PER_NAME = 200


def check_choice(option: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise BadInput(f"{option} must be one of {', '.join(map(str, choices))}, not {value!r}.")


def check_count(option: str, value: object) -> None:
    if not isinstance(value, int | np.integer) or value < 1:
        raise BadInput(f"{option} must be a whole number, at least 1, not {value!r}.")


def check_option_names(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            advice = names.suggestion(name, known) or f" Its options are {', '.join(known)}."
            raise BadInput(f"This environment has no option {name}.{advice}")


class Game:
    """Episodes in the open world. `ChallengeGame` overrides what differs in a challenge."""

    is_challenge = False
    #: An episode that draws its seed takes one below this.
    n_seeds = 2**63
    #: Part of the label of a vector environment's snapshots, so that other games refuse them.
    label = ""

    def __init__(
        self,
        rules: RulesLike = "overworld",
        observation: str = "ids",
        goal: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        check_choice("observation", observation, OBSERVATIONS)
        check_choice("render_mode", render_mode, (None, *METADATA["render_modes"]))
        self.rules, self.observation = load_rules(rules), observation
        self.render_mode, self.pool = render_mode, ThreadPool(1)
        self._screen = screen_of(self.rules) if observation == "pixels" else None
        self.action_names = self.rules.action_names
        self.achievement_names = tuple(self.rules.book.world.achievements) or self.rules.items
        #: One `CONFIG`, in an array because numba takes those fastest.
        self.configs = blank(1, CONFIG)
        self.configs["goal"] = NONE if goal is None else self._slot_of(goal)
        self.configs["first_achievement"] = len(self.rules.slots) - len(self.achievement_names)
        self.configs["most_ticks"], self.configs["is_challenge"] = sys.maxsize, self.is_challenge
        #: The plans of the rooms that can be entered.
        self.plans = self.rules.plans
        self.challenges: Challenges = None
        if self.rules.book.mechanics:  # the types are a challenge's, so both share compiled code
            self.challenges = blank(0, EPISODE), np.zeros((0, 0, 0), np.int32)
        self._lay_out_observations()

    @classmethod
    def check_options(cls, given: Iterable[str], others: Iterable[str] = ()) -> None:
        """Refuse a keyword that this class does not take. `others` are those of its caller."""
        check_option_names(given, [*inspect.signature(cls).parameters, *others])

    def _slot_of(self, goal: str) -> int:
        known = self.rules.slots[len(self.rules.book.meters) :]
        name = names.match(str(goal), known)
        if name is None:
            hint = names.suggestion(str(goal), known)
            raise BadInput(f"The goal {goal!r} is not an item or an achievement.{hint}")
        return self.rules.slot_ids[name]

    def _lay_out_observations(self) -> None:
        parts = parts_of(self.rules, self.is_challenge)
        sizes = [len(part.highest) for part in parts.values()]
        places = itertools.pairwise(itertools.accumulate(sizes, initial=0))
        #: Where each part of the ids lies.
        self.layout = {name: slice(*place) for name, place in zip(parts, places, strict=True)}
        self.highest = np.concatenate([part.highest for part in parts.values()]).astype(np.int16)
        encodings = np.repeat([part.encoding for part in parts.values()], sizes)
        highest = self.highest.astype(np.int64)
        digits = np.array([most.bit_length() for most in highest.tolist()])
        widths = np.select([encodings == ONE_HOT, encodings == BINARY], [highest + 1, digits], 1)
        self._one_hot_size = int(widths.sum())
        self._one_hot = np.cumsum(widths) - widths, encodings, highest.astype(np.float32)

    def set_batch(self, rows: int, threads: int) -> None:
        """Get ready to serve a vector environment."""
        self.pool = ThreadPool(threads)

    def new_world(self, seed: int) -> World:
        """The world of a single environment's next episode."""
        return World(self.rules, seed)

    def restored(self, world: World, snapshot: bytes) -> World:
        """The world of a single environment that goes back to a snapshot."""
        world.restore(snapshot)
        return world

    def prepare(self, seeds: Array, rows: Array) -> None:
        """Get the rows of a batch that a mask marks ready for the episodes of their seeds."""

    def before_step(self, ticks: Array, rows: Array | bool = True) -> None:
        """Get the rows that a mask marks ready for an action. `ticks` has each row's tick."""

    def info(self) -> dict[str, Array]:
        """The entries that every step's `info` has, with a value for each row."""
        return {}

    def space(self) -> spaces.Space[Any]:
        if self.observation == "ids":
            return spaces.Box(0, self.highest, dtype=np.int16)
        if self.observation == "onehot":
            return spaces.Box(0, 1, (self._one_hot_size,), np.float32)
        if self._screen:
            return spaces.Box(0, 255, self._screen.shape, np.uint8)
        longest = _TEXT_PER_NAME * (len(self.rules.slots) + len(self.highest))
        return spaces.Text(longest, charset=string.printable)

    def encode(self, ids: Array, worlds: Worlds) -> Array:
        """The observations of some worlds, in any form but text."""
        rows = len(ids)
        if self.observation == "onehot":
            vectors = np.empty((rows, self._one_hot_size), np.float32)
            self.pool.run(kernels.write_one_hot, rows, ids, self._one_hot, vectors)
            return vectors
        if self._screen:
            frames = np.empty((rows, *self._screen.shape), np.uint8)
            scene = (self.rules.tables, worlds, self._screen.paints)
            self.pool.run(kernels.write_pixels, rows, *scene, frames.reshape(rows, -1))
            return frames
        return ids

    def text(self, world: World) -> str:
        return str(world.observe())

    def render(self, world: World) -> Array | str | None:
        if self.render_mode is None:
            return None
        return art.ansi(world) if self.render_mode == "ansi" else art.render(world)

    def masks(self, worlds: Worlds) -> Array:
        masks = np.empty((len(worlds[0]), len(self.action_names)), np.bool_)
        kernels.write_masks(self.rules.tables, self.configs, worlds, self.challenges, masks)
        return masks
