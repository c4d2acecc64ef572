"""One world as a Gymnasium environment."""

from typing import Any

import gymnasium as gym
import numpy as np

from voyager_lite.envs import kernels
from voyager_lite.envs.game import METADATA, Game, Info, Worlds
from voyager_lite.world.engine.layout import Array

#: What Gymnasium sets `np_random_seed` to when a generator is assigned to `np_random`.
_ASSIGNED = -1


class WorldEnv(gym.Env[Any, Any]):
    """Each action is one tick of `self.world`, which is a new `World` in each episode."""

    metadata = METADATA
    #: The class that takes the options.
    game_class: type[Game] = Game

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.game_class.check_options(options)
        self._game = game = self.game_class(*arguments, **options)
        self.rules, self.layout, self.render_mode = game.rules, game.layout, game.render_mode
        self.action_names, self.achievement_names = game.action_names, game.achievement_names
        self.observation_space = game.space()
        self.action_space = gym.spaces.Discrete(len(self.action_names))
        self.world, self._started = game.new_world(0), False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """Start in the world of `seed`, or at `options["snapshot"]`.

        Without either, the seed is drawn from `np_random` if that was assigned, and otherwise
        follows from the last episode's.
        """
        super().reset(seed=seed)
        if options and "snapshot" in options:
            self.world = self._game.restored(self.world, options["snapshot"])
        else:
            self.world = self._game.new_world(self._next_seed() if seed is None else seed)
        self._started = True
        observation, *_, info = self._report()
        return observation, info

    def _next_seed(self) -> int:
        if self._started and self.np_random_seed != _ASSIGNED:
            return kernels.seed_after(self._game.configs, self.world.body.states)
        return int(self.np_random.integers(self._game.n_seeds))

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        self.world.body.step(action)
        return self._report()

    def _worlds(self) -> Worlds:
        body = self.world.body
        return body.states, body.bag[None], body.mechanics

    def _report(self) -> tuple[Any, float, bool, bool, Info]:
        game, body = self._game, self.world.body
        seen: Any = np.empty(len(game.highest), np.int16)
        unlocked = np.empty(len(self.achievement_names), np.bool_)
        world = body.states, body.bag, body.mechanics
        reward, terminated, truncated = kernels.report(
            game.rules.tables, game.configs, *world, game.challenges, seen, unlocked
        )
        if game.observation == "text":
            seen = game.text(self.world)
        elif game.observation != "ids":
            seen = game.encode(seen[None], self._worlds())[0]
        info: Info = {"achievements": unlocked}
        if game.is_challenge:
            info |= {key: values.item() for key, values in game.info().items()}
        return seen, float(reward), bool(terminated), bool(truncated), info

    def action_masks(self) -> Array:
        """For each action, whether the rules allow it now."""
        return self._game.masks(self._worlds())[0]

    def render(self) -> Any:
        return self._game.render(self.world)

    def snapshot(self) -> bytes:
        return self.world.snapshot()

    def restore(self, snapshot: bytes) -> Any:
        """Go back to a snapshot, and return the observation there. Wrappers are not told."""
        self.world, self._started = self._game.restored(self.world, snapshot), True
        return self._report()[0]
