"""Serve Program-v0 by OpenEnv, on this computer only. Each client gets its own world and sandbox.

pip install openenv
python examples/openenv_server.py --port 8000

from openenv import GenericEnvClient

with GenericEnvClient(base_url="http://127.0.0.1:8000").sync() as env:
    result = env.reset(seed=0)
    while not result.done:
        result = env.step({"reply": my_model(result.observation["messages"])})
"""

from functools import partial
from pathlib import Path
from typing import Any

import gymnasium as gym
import typer
import uvicorn
from fastapi import FastAPI, Response
from openenv.core.env_server import Action, Environment, Observation, State, create_app
from starlette.types import ASGIApp, Receive, Scope, Send

import voyager_lite  # noqa: F401  It registers the environments.


class Reply(Action):
    reply: str


class Prompt(Observation):
    text: str
    messages: list[dict[str, str]]


class ProgramEnvironment(Environment[Reply, Prompt, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._env, self._state = gym.make("VoyagerLite/Program-v0", **options), State()

    def reset(self, seed: int | None = None, episode_id: str | None = None, **_: Any) -> Prompt:
        self._state = State(episode_id=episode_id)
        text, info = self._env.reset(seed=seed)
        return Prompt(text=text, messages=info.pop("messages"), metadata=info)

    def step(self, action: Reply, timeout_s: float | None = None, **_: Any) -> Prompt:
        text, reward, terminated, truncated, info = self._env.step(action.reply)
        self._state.step_count += 1
        done, messages = terminated or truncated, info.pop("messages")
        return Prompt(text=text, messages=messages, reward=reward, done=done, metadata=info)

    @property
    def state(self) -> State:
        return self._state

    def close(self) -> None:
        self._env.close()


def without_browsers(app: ASGIApp) -> ASGIApp:
    """Any web page may open a WebSocket to this computer. Only browsers send an Origin header."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        is_browser = b"origin" in dict(scope.get("headers", ()))
        await (Response(status_code=403) if is_browser else app)(scope, receive, send)

    return guarded


def make_app(clients: int, **options: Any) -> FastAPI:
    """`options` are those of Program-v0."""
    make = partial(ProgramEnvironment, **options)
    app = create_app(make, Reply, Prompt, max_concurrent_envs=clients)
    app.add_middleware(without_browsers)
    return app


def main(
    goal: str | None = None,
    challenge: str | None = None,
    split: str | None = None,
    library: Path | None = None,
    port: int = 8000,
    clients: int = 16,
) -> None:
    app = make_app(clients, goal=goal, challenge=challenge, split=split, library=library)
    uvicorn.run(app, host="127.0.0.1", port=port)


if __name__ == "__main__":
    typer.run(main)
