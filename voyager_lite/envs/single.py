"""One world as a Gymnasium environment."""

from typing import Any

import gymnasium as gym
import numpy as np

from voyager_lite.envs import kernels
from voyager_lite.envs.game import METADATA, Game
from voyager_lite.world.engine.layout import Array
from voyager_lite.world.world import RulesLike, World

Info = dict[str, Any]
#: What Gymnasium sets `np_random_seed` to when a generator is assigned to `np_random`.
_ASSIGNED = -1


class WorldEnv(gym.Env[Any, Any]):
    """Each action is one tick of `self.world`, which is a new `World` in each episode."""

    metadata = METADATA

    def __init__(
        self,
        rules: RulesLike = "overworld",
        observation: str = "ids",
        goal: str | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._game = game = Game(rules, observation, goal, render_mode)
        self.rules, self.layout, self.render_mode = game.rules, game.layout, render_mode
        self.action_names = game.rules.action_names
        self.achievement_names = game.achievement_names
        self.observation_space = game.space()
        self.action_space = gym.spaces.Discrete(len(self.action_names))
        self.world = World(game.rules)
        self._started = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start in the world of `seed`.

        Without one, the seed is drawn from `np_random` if that was assigned, and otherwise follows
        from the last episode's.
        """
        super().reset(seed=seed)
        if seed is None and self._started and self.np_random_seed != _ASSIGNED:
            seed = kernels.seed_after(self.world.body.states)
        elif seed is None:
            seed = int(self.np_random.integers(2**63))
        self.world, self._started = World(self.rules, seed), True
        observation, *_, info = self._report()
        return observation, info

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        self.world.body.step(action)
        return self._report()

    def _report(self) -> tuple[Any, float, bool, bool, Info]:
        game, body = self._game, self.world.body
        seen: Any = np.empty(len(game.highest), np.int16)
        unlocked = np.empty(len(self.achievement_names), np.bool_)
        reward, ended = kernels.report(
            game.rules.tables, game.aims, body.states, body.bag, seen, unlocked
        )
        if game.observation == "text":
            seen = str(self.world.observe())
        elif game.observation != "ids":
            seen = game.encode(seen[None], body.states, body.bag[None], body.mechanics)[0]
        return seen, float(reward), bool(ended), False, {"achievements": unlocked}

    def action_masks(self) -> Array:
        """For each action, whether the rules allow it now."""
        return self._game.masks(self.world.body.states, self.world.body.bag[None])[0]

    def render(self) -> Any:
        return self._game.render(self.world)

    def snapshot(self) -> bytes:
        return self.world.snapshot()

    def restore(self, snapshot: bytes) -> Any:
        """Go back to a snapshot, and return the observation there."""
        self.world.restore(snapshot)
        self._started = True
        return self._report()[0]
