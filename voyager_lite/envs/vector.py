"""Many worlds as a Gymnasium vector environment, stepped in one compiled call."""

import sys
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space

from voyager_lite.envs import kernels
from voyager_lite.envs.batch import Batch
from voyager_lite.envs.game import METADATA, Game, Info, check_choice, check_count
from voyager_lite.envs.kernels import RESTART, SKIP
from voyager_lite.envs.single import WorldEnv
from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.registration import EPISODE_TICKS
from voyager_lite.world.engine.layout import Array
from voyager_lite.world.world import World

Seeds = int | Sequence[int | None] | None
_MODES = {mode.name.lower(): mode for mode in AutoresetMode}
#: The methods that return one result for each row.
_ROW_METHODS = ("action_masks", "render")
#: Members of a single environment that a row lacks, since it is only a part of some arrays.
_NOT_IN_A_ROW = ("step", "reset", "close", "snapshot", "restore", "world", "unwrapped")


def make_vector(
    num_envs: int = 1,
    max_episode_steps: int | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    threads: int = 1,
    env_class: type[WorldEnv] = WorldEnv,
    **options: Any,
) -> VectorEnv[Any, Any, Any]:
    """What `gym.make_vec` calls. The `options` are those of a single environment."""
    own_options = "num_envs", "max_episode_steps", "autoreset_mode", "threads"
    env_class.game_class.check_options(options, own_options)
    # As in `gym.make`, None stands for the registered limit and -1 for no limit.
    if max_episode_steps is None or max_episode_steps == -1:
        max_episode_steps = EPISODE_TICKS if max_episode_steps is None else sys.maxsize
    check_count("num_envs", num_envs)
    check_count("max_episode_steps", max_episode_steps)
    check_count("threads", threads)
    if autoreset_mode not in [*AutoresetMode, *(mode.value for mode in AutoresetMode)]:
        check_choice("autoreset_mode", tidy(str(autoreset_mode)), _MODES)
        autoreset_mode = _MODES[tidy(str(autoreset_mode))]
    mode = AutoresetMode(autoreset_mode)
    if options.get("observation") != "text":
        game = env_class.game_class(**options)
        return WorldVectorEnv(game, num_envs, max_episode_steps, mode, threads)

    def single() -> gym.Env[Any, Any]:
        return gym.wrappers.TimeLimit(env_class(**options), max_episode_steps)

    # Text is written in Python, from what each player has seen, so a batch would gain nothing.
    return SyncVectorEnv([single] * num_envs, autoreset_mode=mode)


class WorldVectorEnv(VectorEnv[Any, Any, Any]):
    """Row i behaves as a `WorldEnv` that was reset with `seed + i`."""

    def __init__(
        self,
        game: Game,
        num_envs: int,
        max_episode_steps: int,
        autoreset_mode: AutoresetMode,
        threads: int,
    ) -> None:
        self._game = game
        game.set_batch(num_envs, threads)
        game.configs["most_ticks"] = max_episode_steps
        self.num_envs, self._mode = num_envs, autoreset_mode
        self.metadata = METADATA | {"autoreset_mode": autoreset_mode}
        self.rules, self.layout, self.render_mode = game.rules, game.layout, game.render_mode
        self.action_names, self.achievement_names = game.action_names, game.achievement_names
        self.single_observation_space = game.space()
        self.single_action_space = gym.spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._batch, self._started = Batch(game.rules, num_envs, threads, game.label), False
        #: The generators that were assigned as `np_random`, by row.
        self._generators: dict[int, np.random.Generator] = {}
        #: The attributes that `set_attr` added, each with a value for every row.
        self._added: dict[str, list[Any]] = {}

    @property
    def np_random(self) -> np.random.Generator:
        """Once one is assigned, each episode that is given no seed draws its seed from it."""
        return super().np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = value, -1
        self._generators = dict.fromkeys(range(self.num_envs), value)

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Array, Info]:
        """Start new episodes: in all the rows, or in those of `options["reset_mask"]`."""
        rows = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs))
        if rows.shape != (self.num_envs,) or rows.dtype != np.bool_:
            raise BadInput(f"reset_mask must be {self.num_envs} booleans.")
        if not rows.all():
            self._require_start()
        seeds, upcoming = self._seeds(seed), self._batch.row_infos["next_seed"]
        if not self._started and len(self._generators) < self.num_envs:
            upcoming[:] = self.np_random.integers(self._game.n_seeds, size=self.num_envs)
        for row, given in enumerate(seeds):
            if rows[row] and given is not None:
                upcoming[row] = given % 2**64
                self._generators.pop(row, None)
        self._advance(np.where(rows, RESTART, SKIP))
        self._batch.over[rows], self._started = False, True
        return self._observe(), self._info(rows)

    def _seeds(self, seed: Any) -> list[int | None]:
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            return list(range(int(seed), int(seed) + self.num_envs))
        seeds = [None] * self.num_envs if seed is None else np.array(seed, object).ravel().tolist()
        whole = all(given is None or isinstance(given, int | np.integer) for given in seeds)
        if len(seeds) != self.num_envs or not whole:
            raise BadInput(f"seed must be a whole number, or a list of {self.num_envs} of them.")
        return [given if given is None else int(given) for given in seeds]

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        batch, orders = self._batch, self._checked(actions)
        if self._mode is AutoresetMode.DISABLED and batch.over.any():
            raise gym.error.ResetNeeded("An episode has ended, and autoreset is disabled.")
        np.putmask(orders, batch.over, RESTART)
        ids, rewards, terminated, truncated, unlocked = self._advance(orders)
        observations = self._game.encode(ids, batch.worlds())
        ended = terminated | truncated
        info: Info = {}
        if np.count_nonzero(ended):
            info = {"achievements": unlocked, "_achievements": ended}
        if self._mode is not AutoresetMode.SAME_STEP:
            batch.over[:] = ended
        elif info:
            final = info | self._info(ended)
            info = {"final_info": final, "_final_info": ended.copy(), "_final_obs": ended.copy()}
            info["final_obs"] = self._restart(ended, observations)
        if self._game.is_challenge:
            info |= self._info(np.ones(self.num_envs, np.bool_))
        return observations, rewards, terminated, truncated, info

    def _info(self, rows: Array) -> Info:
        """The game's entries, each with the mask by which Gymnasium marks the rows that have it."""
        entries = self._game.info()
        return entries | {f"_{key}": rows.copy() for key in entries}

    def _restart(self, ended: Array, observations: Array) -> Array:
        """Put new episodes' first observations in place of the ended ones', and return those."""
        batch, rows = self._batch, ended.nonzero()[0]
        last = np.full(self.num_envs, None, object)
        for row in rows.tolist():
            last[row] = observations[row].copy()
        ids = self._advance(np.where(ended, RESTART, SKIP), light=True)[0]
        # Only pixels are drawn from the worlds, and picking rows of those makes a large copy.
        worlds = batch.worlds(rows if self._game.observation == "pixels" else slice(0))
        observations[rows] = self._game.encode(ids[rows], worlds)
        return last

    def _require_start(self) -> None:
        if not self._started:
            raise gym.error.ResetNeeded("Call reset() first.")

    def _checked(self, actions: Any) -> Array:
        """The actions as a copy, so that no other thread can change them after the check."""
        self._require_start()
        given, count = np.asarray(actions), len(self.action_names)
        if given.shape == (self.num_envs,) and given.dtype.kind in "iu":
            orders = given.astype(np.int64)
            # Read as unsigned, a negative number is huge, so one comparison checks both ends.
            if not np.count_nonzero(orders.view(np.uint64) >= count):
                return orders
        raise BadInput(f"The actions must be {self.num_envs} whole numbers from 0 to {count - 1}.")

    def _advance(self, orders: Array, light: bool = False) -> tuple[Array, ...]:
        game, rows, seeds = self._game, self.num_envs, self._batch.row_infos["next_seed"]
        if self._generators:
            for row in np.flatnonzero(orders == RESTART).tolist():
                if row in self._generators:
                    seeds[row] = self._generators[row].integers(game.n_seeds)
        if game.is_challenge:
            game.prepare(seeds, orders == RESTART)
            game.before_step(self._batch.states["tick"], orders != SKIP)
        results = (
            np.empty((rows, len(game.highest)), np.int16),
            np.zeros(rows),
            np.zeros(rows, np.bool_),
            np.zeros(rows, np.bool_),
            np.zeros((rows, len(self.achievement_names)), np.bool_),
        )
        arguments = (
            (game.rules.tables, game.configs, game.plans, game.challenges),
            self._batch.parts(),
            orders,
            results,
        )
        game.pool.run(kernels.advance, rows, *arguments, light=light)
        return results

    def _observe(self) -> Array:
        game, worlds = self._game, self._batch.worlds()
        ids = np.empty((self.num_envs, len(game.highest)), np.int16)
        kernels.write_ids(self.rules.tables, game.configs, worlds, game.challenges, ids)
        return game.encode(ids, worlds)

    def action_masks(self) -> Array:
        """For each row and action, whether the rules allow it now."""
        self._require_start()
        return self._game.masks(self._batch.worlds())

    def render(self) -> Any:
        self._require_start()
        model, frames = World(self.rules), []
        for row in range(self.num_envs):
            states, bags, mechanics = self._batch.worlds(slice(row, row + 1))
            model.body.use_arrays(states, bags[0], mechanics)
            frames.append(self._game.render(model))
        return tuple(frames)

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Each row's attribute, or the result of its method, as in `SyncVectorEnv`."""
        if name in _ROW_METHODS:
            return tuple(getattr(self, name)(*args, **kwargs))
        values = self.row_attributes(name)
        return tuple(value(*args, **kwargs) if callable(value) else value for value in values)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Set `np_random`, or an attribute of your own: one value for all rows, or one for each."""
        values = list(values) if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(values) != self.num_envs:
            raise BadInput(f"set_attr needs one value, or a list of {self.num_envs} of them.")
        self.set_row_attributes(name, dict(enumerate(values)))

    def row_attributes(self, name: str) -> list[Any]:
        """What each row would have under this name if it were a single environment."""
        if name in self._added:
            return list(self._added[name])
        if name == "np_random":
            return [self._generators.get(row, self.np_random) for row in range(self.num_envs)]
        if name in _NOT_IN_A_ROW:
            raise AttributeError(
                f"The rows of this vector environment have no {name} of their own. "
                'Give make_vec vectorization_mode="sync" for rows that are single environments.'
            )
        if name in ("observation_space", "action_space"):
            name = f"single_{name}"
        return [getattr(self, name)] * self.num_envs

    def set_row_attributes(self, name: str, values: dict[int, Any]) -> None:
        """Set an attribute of some rows. An added attribute is None in the other rows."""
        if name == "np_random":
            self._generators.update(values)
        elif hasattr(self, name) or name in _NOT_IN_A_ROW:
            raise BadInput(f"{name} is fixed when the environment is made, and cannot be set.")
        else:
            before = self._added.get(name, [None] * self.num_envs)
            self._added[name] = [values.get(row, old) for row, old in enumerate(before)]

    def snapshot(self) -> bytes:
        self._require_start()
        return self._batch.snapshot()

    def restore(self, snapshot: bytes) -> Array:
        """Go back to a snapshot, and return the observations there."""
        self._batch.restore(snapshot)
        self._game.prepare(self._batch.states["seed"], np.ones(self.num_envs, np.bool_))
        self._started = True
        return self._observe()

    def close_extras(self, **_: Any) -> None:
        self._game.pool.close()
