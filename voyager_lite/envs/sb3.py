"""The vector environment as a Stable-Baselines3 `VecEnv`. It needs the `rl` extra."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from voyager_lite.envs.vector import WorldVectorEnv
from voyager_lite.errors import BadInput
from voyager_lite.extras import require
from voyager_lite.world.engine.layout import Array

require("rl", "stable-baselines3", "SB3VecEnv")

from stable_baselines3.common.monitor import Monitor  # noqa: E402
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices  # noqa: E402


class SB3VecEnv(VecEnv):
    """Takes the arguments of `gym.make_vec`. It reports each episode as a `Monitor` does."""

    def __init__(self, env_id: str, num_envs: int = 1, **options: Any) -> None:
        envs = gym.make_vec(env_id, num_envs, autoreset_mode="same_step", **options)
        if not isinstance(envs, WorldVectorEnv):
            raise BadInput("Stable-Baselines3 has no policy for text. Choose another observation.")
        self.envs = envs
        super().__init__(num_envs, envs.single_observation_space, envs.single_action_space)
        self.metadata["render_fps"] = envs.metadata["render_fps"]
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)
        self._start_time = time.time()

    def reset(self) -> Array:
        observations, _ = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        self._returns[:], self._lengths[:] = 0, 0
        return observations

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Array, Array, Array, list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, info = self.envs.step(self._actions)
        ended = terminated | truncated
        self._returns += rewards
        self._lengths += 1
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in ended.nonzero()[0]:
            final = {k: v[row] for k, v in info["final_info"].items() if not k.startswith("_")}
            if "passed" in final:  # Stable-Baselines3 logs this as the success rate
                final["is_success"] = final["passed"]
            infos[row] = final | {
                "terminal_observation": info["final_obs"][row],
                "TimeLimit.truncated": bool(truncated[row] and not terminated[row]),
                "episode": {
                    "r": round(float(self._returns[row]), 6),
                    "l": int(self._lengths[row]),
                    "t": round(time.time() - self._start_time, 6),
                },
            }
            self._returns[row], self._lengths[row] = 0, 0
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[Array]:
        return self.envs.render()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        values = self.envs.row_attributes(attr_name)
        return [values[row] for row in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self.envs.set_row_attributes(attr_name, dict.fromkeys(self._get_indices(indices), value))

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Call a method that answers for every row, such as `action_masks`."""
        answers = self.envs.call(method_name, *args, **kwargs)
        return [answers[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
