"""A world whose actions are the skills of a library."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

import gymnasium as gym
import numpy as np

from voyager_lite.envs.game import Info, check_count
from voyager_lite.envs.single import WorldEnv
from voyager_lite.errors import BadInput
from voyager_lite.registration import EPISODE_TICKS
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import Settings
from voyager_lite.store.exports import gather
from voyager_lite.world.bot.body import checked_action
from voyager_lite.world.engine.layout import COUNT, EVER, HEALTH, NONE, NOOP, Array
from voyager_lite.world.rules.vocabulary import vocabulary_of

Folder = str | PathLike[str]


class SkillsEnv(WorldEnv):
    """Each action runs one skill in the sandbox, with its verified arguments, for up to `ticks`."""

    def __init__(
        self,
        library: Folder | Sequence[Folder] = (),
        ticks: int = Settings.model_fields["ticks"].default,
        episode_ticks: int = EPISODE_TICKS,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.game_class.check_options(options, ("library", "ticks", "episode_ticks"))
        check_count("ticks", ticks)
        check_count("episode_ticks", episode_ticks)
        super().__init__(render_mode=render_mode, **options)
        self.library = gather([library] if isinstance(library, str | PathLike) else library).library
        if not self.library.named:
            raise BadInput("Skills-v0 needs library=, a run folder or an export that has skills.")
        known, skills = vocabulary_of(self.rules.book).everything, self.library.named.values()
        goals = (skill.goal for skill in skills if skill.goal.verb in ("get", "hold", "mine"))
        named = [name for goal in goals for name in goal.names]
        foreign = [name for name in named if name not in known]
        if 2 * len(foreign) > len(named):
            raise BadInput(
                f"Most of the library's goals, such as {foreign[0]}, are not in this world. "
                "Give rules= the rulebook that it was learned in."
            )
        # A helper of another skill has no verified arguments to be run with.
        whole = (s for s in skills if not (s.is_helper and self.library.callers(s.name)))
        self.action_names = tuple(sorted(skill.name for skill in whole))
        self.action_space = gym.spaces.Discrete(len(self.action_names))
        self._ticks, self._episode_ticks, self._sandbox = ticks, episode_ticks, Sandbox()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        name = self.action_names[checked_action(action, len(self.action_names))]
        skill, world = self.library.named[name], self.world
        start, score = world.tick, self._score()
        with world.attempt(ticks=min(self._ticks, self._episode_ticks - start)):
            result = self._sandbox.run(skill.program, world.bot, self.library.sources(skill.source))
        # Even a skill that is refused at once takes a tick, or an episode might never end.
        if world.tick == start:
            world.step(NOOP)
        observation, reward, terminated, _, info = self._report()
        if self._game.configs["goal"] == NONE:
            reward = float((self._score() - score) @ (1, self.rules.book.world.health_reward))
        info |= {"ticks": world.tick - start, "failure": str(result.failure or "")}
        return observation, reward, terminated, world.tick >= self._episode_ticks, info

    def _score(self) -> Array:
        """The two numbers whose increase is rewarded: achievements unlocked, and health."""
        bag, first = self.world.body.bag, len(self.rules.slots) - len(self.achievement_names)
        return np.array([np.count_nonzero(bag[EVER, first:]), bag[COUNT, HEALTH]])

    def action_masks(self) -> Array:
        """Any skill may be tried: only running it tells whether it works here."""
        return np.ones(len(self.action_names), np.bool_)

    def close(self) -> None:
        self._sandbox.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts its own sandbox process."""
        return vars(self) | {"_sandbox": Sandbox()}
