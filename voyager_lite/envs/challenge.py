"""The challenges as environments. All have the same observation space and the same 32 actions."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv

from voyager_lite.envs import kernels, vector
from voyager_lite.envs.game import Game, Info, check_choice, check_count
from voyager_lite.envs.records import EPISODE, HOTBAR_SLOTS, ITEM_VERBS, PLAIN_ACTIONS
from voyager_lite.envs.single import WorldEnv
from voyager_lite.errors import BadInput
from voyager_lite.world.bot.body import checked_action
from voyager_lite.world.challenges.catalogue import (
    Challenge,
    builtin_names,
    challenge_name,
    read_challenge,
)
from voyager_lite.world.challenges.drawing import draw_rooms
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import NONE, Array
from voyager_lite.world.engine.mechanics.layout import PLAN
from voyager_lite.world.engine.snapshots import as_bytes
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.rooms import Room
from voyager_lite.world.world import RulesLike, World

Name = str | PathLike[str]
REWARDS = ("pass", "progress")
MOST_INSTANCES = 100_000
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


@dataclass(frozen=True)
class _Instance:
    """The rooms that one seed gives, and what the compiled code needs of them."""

    rules: Rules
    rooms: list[Room]

    @cached_property
    def plans(self) -> Array:
        return as_bytes(self.rules.plans_of(self.rooms))

    @cached_property
    def ticks(self) -> int:
        return sum(room.ticks for room in self.rooms if room.exit)

    @cached_property
    def kits(self) -> Array:
        """For each room, the counts in its kit and all later ones; and then a row of zeros."""
        kits = np.zeros((len(self.rooms) + 1, len(self.rules.slots)), np.int32)
        for number, room in enumerate(self.rooms):
            for item, count in room.kit.items():
                kits[: number + 1, self.rules.slot_ids[item]] += count
        return kits


class ChallengeGame(Game):
    is_challenge = True

    def __init__(
        self,
        challenge: Name | Sequence[Name] | None = None,
        level: int = 1,
        rules: RulesLike = "survival",
        observation: str = "ids",
        reward: str = "pass",
        instances: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        listed = challenge if isinstance(challenge, list | tuple) else [challenge]
        if challenge is None or not listed:
            raise BadInput(f"Challenge-v0 needs challenge=, one of {', '.join(builtin_names())}.")
        check_count("level", level)
        check_choice("reward", reward, REWARDS)
        super().__init__(rules, observation, render_mode=render_mode)
        if not self.rules.book.mechanics:
            raise BadInput("Challenges need a rulebook with mechanics, such as survival.")
        self._typed, self._level = [str(each) for each in listed], int(level)
        self.label = ", ".join(map(challenge_name, self._mix))
        # The compiled code has arrays of one shape for all episodes.
        if len({len(each) for each in self._mix}) > 1:
            raise BadInput(
                f"The challenges of a list must have the same number of rooms: {self.label}."
            )
        self.action_names = (*PLAIN_ACTIONS, *(f"slot_{n + 1}" for n in range(HOTBAR_SLOTS)))
        self.configs["rewards_progress"] = reward == "progress"
        self._set_actions()
        #: With `instances`, those that have been drawn, by seed.
        self._drawn: dict[int, _Instance] = {}
        if instances is not None:
            self._set_instances(instances)
        self.set_batch(1, 1)

    @cached_property
    def _mix(self) -> list[Challenge]:
        """The challenges to play, usually one. An episode's seed chooses among them."""
        return [read_challenge(typed, self._level, self.rules.book) for typed in self._typed]

    def __getstate__(self) -> dict[str, Any]:
        """A family from a user's file cannot be pickled, so a copy reads the file again."""
        return {k: v for k, v in vars(self).items() if k != "_mix"} | {"_drawn": {}}

    def _set_actions(self) -> None:
        numbers, slots = self.rules.action_ids, self.rules.slots
        self.configs["plain_actions"] = [numbers[name] for name in PLAIN_ACTIONS]
        self.configs["item_actions"][0, : len(slots)] = [
            [numbers.get(f"{verb}_{name}", NONE) for verb in ITEM_VERBS] for name in slots
        ]

    def _set_instances(self, count: int) -> None:
        check_count("instances", count)
        if count > MOST_INSTANCES:
            raise BadInput(f"instances must be at most {MOST_INSTANCES:,}, not {count:,}.")
        if count < len(self._mix):
            raise BadInput(f"instances must be at least {len(self._mix)}, one for each challenge.")
        # A stride with no factor in common with the count visits every seed. This one also keeps
        # rows that start on neighbouring seeds from playing the same seeds soon after each other.
        stride = round(count / _GOLDEN_RATIO)
        while math.gcd(stride, count) > 1:
            stride += 1
        self.n_seeds = self.configs["n_instances"] = int(count)
        self.configs["seed_stride"] = stride

    def set_batch(self, rows: int, threads: int) -> None:
        super().set_batch(rows, threads)
        self.configs["plans_per_row"] = n_rooms = len(self._mix[0]) + 1
        self.plans: Array = blank(rows * n_rooms, PLAN)
        kits = np.zeros((rows, n_rooms + 1, len(self.rules.slots)), np.int32)
        self.challenges = blank(rows, EPISODE), kits

    def _instance(self, seed: int) -> _Instance:
        if seed in self._drawn:
            return self._drawn[seed]
        challenge = self._mix[seed % len(self._mix)]
        rooms = draw_rooms(self.rules.book, challenge, seed, items=self.rules.items)
        instance = _Instance(self.rules, rooms)
        if self.n_seeds <= MOST_INSTANCES and seed < self.n_seeds:
            self._drawn[seed] = instance
        return instance

    def _load(self, row: int, instance: _Instance) -> None:
        episodes, kits = self.challenges
        episodes["ticks"][row], kits[row] = instance.ticks, instance.kits

    def new_world(self, seed: int) -> World:
        instance = self._instance(seed % 2**64)
        self._load(0, instance)
        return World(self.rules, seed % 2**64, challenge=instance.rooms)

    def restored(self, world: World, snapshot: bytes) -> World:
        """A snapshot holds the seed and the present room. The other rooms are drawn again."""
        try:
            seed = int(np.load(io.BytesIO(snapshot))["state"]["seed"][0])
        except Exception as error:  # damaged bytes can fail in many ways
            raise BadInput("This is not a snapshot of this challenge.") from error
        instance = self._instance(seed)
        world = World(self.rules, seed, challenge=instance.rooms)
        world.restore(snapshot)
        self._load(0, instance)
        return world

    def prepare(self, seeds: Array, rows: Array) -> None:
        plans = as_bytes(self.plans).reshape(len(rows), -1)
        for row in rows.nonzero()[0].tolist():
            instance = self._instance(int(seeds[row]))
            self._load(row, instance)
            plans[row] = instance.plans

    def before_step(self, ticks: Array, rows: Array | bool = True) -> None:
        """Count the first reward from a progress of 0, so that a pass always returns 1.

        Progress starts above 0 in a room that has a condition which holds on coming in.
        """
        self.challenges[0]["progress"][rows & (ticks == 0)] = 0

    def info(self) -> dict[str, Array]:
        progress = self.challenges[0]["progress"].copy()
        return {"passed": progress == 1, "progress": progress}

    def text(self, world: World) -> str:
        slots = self.challenges[0]["hotbar"][0].tolist()
        named = [f"slot_{n} {self.rules.slots[slot]}" for n, slot in enumerate(slots, 1) if slot]
        return f"{super().text(world)}\nHotbar: {', '.join(named) or 'empty'}"


class ChallengeEnv(WorldEnv):
    """Each episode is `World(rules, seed, challenge=challenge, level=level)`."""

    game_class = ChallengeGame

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        action = self.rulebook_action(action)
        self._game.before_step(self.world.body.states["tick"])
        return super().step(action)

    def rulebook_action(self, action: Any) -> int:
        """What an action would do now, as an index into `rules.action_names`."""
        game, number = self._game, checked_action(action, len(self.action_names))
        return kernels.translate(
            self.rules.tables, game.configs, self._worlds(), game.challenges, number
        )

    def action_for(self, rulebook_action: int) -> int:
        """The action that does now what an action of the rulebook would, to imitate a `World`.

        It is `noop` for one that would be refused, and `BadInput` if no action can do it.
        """
        rules = self.rules
        name = rules.action_names[checked_action(rulebook_action, len(rules.action_names))]
        if name in PLAIN_ACTIONS:
            return PLAIN_ACTIONS.index(name)
        if not kernels.has_effect(rules.tables, self._worlds(), int(rulebook_action)):
            return PLAIN_ACTIONS.index("noop")
        if name in ("dig", "attack"):
            return PLAIN_ACTIONS.index("do")
        for action in range(len(PLAIN_ACTIONS), len(self.action_names)):
            if self.rulebook_action(action) == rulebook_action:
                return action
        raise BadInput(f"No action of Challenge-v0 can do {name} here.")


def make_vector(max_episode_steps: int | None = None, **options: Any) -> VectorEnv[Any, Any, Any]:
    """What `gym.make_vec` calls. A challenge has its own limit of ticks, so it needs no other."""
    limit = -1 if max_episode_steps is None else max_episode_steps
    return vector.make_vector(max_episode_steps=limit, env_class=ChallengeEnv, **options)
