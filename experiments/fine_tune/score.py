"""Step 4: a coder's pass rate on tasks in worlds that no training run has played."""

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import gymnasium as gym
from openai import OpenAI

from voyager_lite.dataset.examples import as_reply
from voyager_lite.envs.program import ProgramEnv
from voyager_lite.learner import Learner

FIRST_SEEDS = {"train": 10_000, "test": 20_000}
#: The tokens allowed for one reply, and the requests that the server is sent at once.
REPLY_TOKENS, AT_ONCE = 256, 8

#: Gives the reply to some chat messages.
Coder = Callable[[ProgramEnv, list[dict[str, str]]], str]


def built_in(env: ProgramEnv, messages: list[dict[str, str]]) -> str:
    """The teacher, which reads the facts and the library themselves, and not the prompt."""
    program = Learner().write(env.task, env.situation)
    return as_reply(program) if program else "Give up: no other program comes to mind."


def served(api_base: str, model: str) -> Coder:
    """A model on a local OpenAI-compatible server. It decodes greedily, so replies are cached."""
    client = OpenAI(base_url=api_base, api_key="none", timeout=3600)

    @cache
    def reply(messages: str) -> str:
        answer = client.chat.completions.create(
            model=model, messages=json.loads(messages), temperature=0, max_tokens=REPLY_TOKENS
        )
        return answer.choices[0].message.content or ""

    return lambda env, messages: reply(json.dumps(messages))


def score(coder: Coder, library: Path, prompts: Path | None, tasks: int, log: Path) -> None:
    """Play `tasks` of each split, and write every episode to `log`."""
    episodes = []
    for split, first in FIRST_SEEDS.items():
        seeds = range(first, first + tasks)
        shares = [seeds[n::AT_ONCE] for n in range(min(AT_ONCE, tasks))]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            results = pool.map(partial(play, coder, split, library, prompts), shares)
        played = [episode for share in results for episode in share]
        passed = [episode for episode in played if episode["passed"]]
        at_once = sum(len(episode["replies"]) == 1 for episode in passed)
        print(f"{split} goals: passed {len(passed)} of {tasks}, {at_once} in the first round")
        episodes += played
    log.write_text("".join(f"{json.dumps(episode)}\n" for episode in episodes))


def play(coder: Coder, split: str, library: Path, prompts: Path | None, seeds: range) -> list[dict]:
    episodes = []
    with gym.make("VoyagerLite/Program-v0", split=split, library=library, prompts=prompts) as env:
        for seed in seeds:
            (_, info), replies, failures, is_over = env.reset(seed=seed), [], [], False
            while not is_over:
                replies.append(coder(env.unwrapped, info["messages"]))
                _, _, terminated, truncated, info = env.step(replies[-1])
                failures.append(info["failure"])
                is_over = terminated or truncated
            task = {"split": split, "seed": seed, "goal": info["goal"], "passed": info["passed"]}
            episodes.append(task | {"replies": replies, "failures": failures})
    return episodes
