"""From what `--agent` names to the settings of its runs."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from voyager_lite.benchmark.players import Player
from voyager_lite.errors import BadInput
from voyager_lite.extras import require
from voyager_lite.parsing import names
from voyager_lite.records import PLUGIN_ROLES
from voyager_lite.settings import anchored, anchored_plugin, is_reference, read_settings
from voyager_lite.wiring import plugins

#: Nothing but facts is carried from one challenge to the next.
_NO_LIBRARY = {"skills": False, "lessons": False, "history": False}


@dataclass(frozen=True)
class Agent:
    #: Its name in the table.
    name: str
    player: Player = "loop"
    needs_model: bool = False
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def has_library(self) -> bool:
        return self.player == "loop" and self.settings.get("skills", True)

    def without_library(self) -> "Agent":
        if not self.has_library:
            return self
        return replace(self, name=f"{self.name}, no library", settings=self.settings | _NO_LIBRARY)


def find_agent(typed: str, model: str | None = None) -> Agent:
    """An agent of `agents.toml`, a config file or a plug-in. Its name includes any model's."""
    known = tomllib.loads(Path(__file__).with_name("agents.toml").read_text(encoding="utf-8"))
    if name := {names.tidy(each): each for each in known}.get(names.tidy(typed)):
        agent = Agent(name, **known[name])
    elif is_reference(typed):
        agent = _plugin(anchored_plugin(typed, Path()))
    elif typed.lower().endswith(".toml"):
        settings = anchored(read_settings(Path(typed)), Path())
        agent = Agent(Path(typed).stem, settings=settings.model_dump(exclude_unset=True))
    else:
        raise BadInput(
            f"--agent takes {', '.join(known)}, FILE.py:Name or a config file, "
            f"not {typed[:60]!r}.{names.suggestion(typed, known)}"
        )
    if agent.player == "ppo":
        require("rl", "stable-baselines3", "the agent ppo")
    model = model or agent.settings.get("model")
    if agent.needs_model and not model:
        raise BadInput(f"the agent {agent.name} needs a model: give one with --model")
    if not model or agent.player != "loop":
        return agent
    return replace(agent, name=model if agent.name == "built-in" else f"{agent.name} ({model})")


def _plugin(reference: str) -> Agent:
    """Its methods tell which role it takes."""
    source, _ = plugins.find("agent", reference)
    roles = [r for r, methods in PLUGIN_ROLES.items() if all(hasattr(source, m) for m in methods)]
    if len(roles) != 1:
        raise BadInput(
            f"{reference} must be a class with the methods of one role, and has those of "
            f"{' and '.join(roles) or 'none'}. Or name it in a config file, and give that."
        )
    return Agent(str(getattr(source, "name", source.__name__)), settings={roles[0]: reference})
