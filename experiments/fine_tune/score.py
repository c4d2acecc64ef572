"""Step 4: a coder's pass rate on tasks in worlds that no training run has played."""

import json
from collections.abc import Callable
from pathlib import Path

import gymnasium as gym

from voyager_lite.dataset.examples import as_reply
from voyager_lite.envs.program import ProgramEnv
from voyager_lite.learner import Learner

FIRST_SEEDS = {"train": 10_000, "test": 20_000}

Chat = list[dict[str, str]]


class Teacher:
    """The built-in learner. It reads the facts and the library themselves, and not the prompt."""

    def reply(self, env: ProgramEnv, chat: Chat) -> str:
        program = Learner().write(env.task, env.situation)
        return as_reply(program) if program else "Give up: there is nothing else to try."

    def catch_up(self) -> None:
        """It has answered every prompt already."""


class Batched:
    """Collects prompts, since a model answers many at once far more quickly than one by one."""

    def __init__(self, answer: Callable[[list[Chat]], list[str]]) -> None:
        self._answer, self._replies = answer, dict[str, str | None]()

    def reply(self, env: ProgramEnv, chat: Chat) -> str | None:
        """None until `catch_up` has been called."""
        return self._replies.setdefault(json.dumps(chat), None)

    def catch_up(self) -> None:
        asked = sorted((chat for chat, reply in self._replies.items() if reply is None), key=len)
        self._replies |= zip(asked, self._answer([*map(json.loads, asked)]), strict=True)


def score(
    coder: Teacher | Batched, library: Path, prompts: Path | None, tasks: int, log: Path
) -> None:
    """Play `tasks` of each split, and write every episode to `log`."""
    envs = {
        split: gym.make("VoyagerLite/Program-v0", split=split, library=library, prompts=prompts)
        for split in FIRST_SEEDS
    }
    wanted = [(split, first + n) for split, first in FIRST_SEEDS.items() for n in range(tasks)]
    played = {}
    # An episode that must wait for a reply is played again from its start, with the same result.
    while left := [task for task in wanted if task not in played]:
        for split, seed in left:
            if episode := play(coder, envs[split], seed):
                played[split, seed] = {"split": split, "seed": seed, **episode}
        print(f"{len(played)} of {len(wanted)} episodes are over", flush=True)
        coder.catch_up()
    log.write_text("".join(f"{json.dumps(played[task])}\n" for task in wanted))
    for split, env in envs.items():
        env.close()
        passed = [each for each in played.values() if each["split"] == split and each["passed"]]
        at_once = sum(len(each["replies"]) == 1 for each in passed)
        print(f"{split} goals: passed {len(passed)} of {tasks}, {at_once} in the first round")


def play(coder: Teacher | Batched, env: gym.Env, seed: int) -> dict | None:
    """An episode's record, or None if the coder has yet to answer one of its prompts."""
    (_, info), replies, failures = env.reset(seed=seed), [], []
    while (reply := coder.reply(env.unwrapped, info["messages"])) is not None:
        _, _, terminated, truncated, info = env.step(reply)
        replies.append(reply)
        failures.append(info["failure"])
        if terminated or truncated:
            return {key: info[key] for key in ("goal", "passed")} | {
                "replies": replies,
                "failures": failures,
            }
    return None
