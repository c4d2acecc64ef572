"""Plug-ins: loading them, and handing each its state and its model. See docs/plugins.md."""

import difflib
import importlib.util
import inspect
import json
import sys
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any

from voyager_lite.agent.guest import GUEST_SETTINGS
from voyager_lite.errors import BadInput
from voyager_lite.llm import trust
from voyager_lite.llm.models import Models, PluginModel
from voyager_lite.records import PLUGIN_ROLES
from voyager_lite.settings import Settings
from voyager_lite.store import Status
from voyager_lite.store.codec import compact

#: The user's own objects, by role.
Plugins = dict[str, Any]


def load(settings: Settings, given: Plugins, named: Collection[str]) -> Plugins:
    """Make the plug-ins that are `given` as objects or classes, and those that settings name.

    `named` are the roles whose settings this user has just written. Any other may come from a
    stranger's run, so its code is imported only if this user has named it before.
    """
    plugins, arguments = {}, dict[Any, Any](settings.arguments)
    for role, source in (settings.plugins() | given).items():
        record = ["plug-in", source, arguments.get(role, {})]
        if role in given:
            plugins[role] = make(role, source, arguments.pop(role, {}))
        elif role in named or trust.is_recorded(record):
            plugins[role] = make(role, find(role, source)[0], arguments.pop(role, {}))
            trust.record(record)
        else:
            raise BadInput(
                f"the run's {role} is the Python code {source!r}, which you have not named. Read "
                f"that code and the run's `arguments`, then give --plugin {role}=FILE.py:Name"
            )
    if arguments:
        raise BadInput(f"arguments.{min(arguments)} is given, but that role has no plug-in")
    return plugins


def find(role: str, reference: str, folder: Path = Path()) -> tuple[Any, ModuleType]:
    """Import what "FILE.py:Name" or "package.module:Name" names. Returns it, and its module."""
    home, _, name = reference.rpartition(":")
    try:
        module = (
            _module_in(folder / home) if home.endswith(".py") else importlib.import_module(home)
        )
    except Exception as error:  # a user's module can raise anything
        raise BadInput(f"cannot make the {role} {reference}: {error}") from None
    if not hasattr(module, name):
        close = difflib.get_close_matches(name, dir(module), n=1)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise BadInput(f"{home} has no {role} called {name}.{hint}")
    return getattr(module, name), module


def _module_in(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"own_role_{path.stem}", path)
    assert spec and spec.loader
    # `dataclass` looks a class's module up by name.
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def make(role: str, source: Any, arguments: Mapping[str, Any]) -> Any:
    """A class or a function is called with the arguments. Any other object is the plug-in."""
    if inspect.isclass(source) or inspect.isfunction(source):
        try:
            source = source(**arguments)
        except Exception as error:  # as above
            raise BadInput(f"cannot make the {role} {source.__name__}: {error}") from None
    elif arguments:
        raise BadInput(f"arguments.{role} is given, so the {role} must be a class, not an object")
    if lacking := [method for method in PLUGIN_ROLES[role] if not hasattr(source, method)]:
        raise BadInput(f"{name_of(source)} is no {role}: it has no {' or '.join(lacking)}")
    return source


def name_of(plugin: object) -> str:
    return str(getattr(plugin, "name", type(plugin).__name__))


def settings_for(plugins: Collection[str], settings: Settings) -> Settings:
    """The settings with those built-in steps switched off that would bypass a plug-in."""
    if "agent" not in plugins:
        return settings.changed(light_loop=False) if "retriever" in plugins else settings
    if len(plugins) > 1 or settings.is_a_job:
        raise BadInput("an agent makes every choice itself, so it takes no goals or other plug-in")
    return settings.changed(**GUEST_SETTINGS)


class Hosted:
    """A plug-in in a run. In each call, its `Situation` has its own `state` and `model`."""

    def __init__(self, role: str, plugin: object, models: Models, bot_reference: str) -> None:
        self.name, self._role, self._plugin, self._models = name_of(plugin), role, plugin, models
        self._prefix, self._reference = f"{role}/{self.name}/", bot_reference
        self._state = {key: json.loads(text) for key, text in self._stored().items()}
        models.store.before_commit.append(self._save)

    def __getattr__(self, name: str) -> Any:
        attribute = getattr(self._plugin, name)

        def call(*arguments: Any) -> Any:
            *others, situation = arguments
            model = PluginModel(self._models, self._role)
            own = replace(situation, state=self._state, model=model, bot_reference=self._reference)
            return attribute(*others, own)

        return call if name in PLUGIN_ROLES[self._role] else attribute

    def _stored(self) -> dict[str, str]:
        stored, prefix = self._models.store.knowledge.state.items(), self._prefix
        return {key.removeprefix(prefix): text for key, text in stored if key.startswith(prefix)}

    def _save(self, status: Status) -> dict[str, object]:
        """The state is then read back from its JSON, so that it is what a resumed run would see."""
        try:
            new = {self._prefix + key: compact(value) for key, value in self._state.items()}
        except (TypeError, ValueError, RecursionError) as error:
            raise BadInput(
                f"the {self._role}'s state needs text keys and JSON values: {error}"
            ) from None
        # A dict's order is part of the state, so store every key again if the order has changed.
        stored_state = self._models.store.knowledge.state
        old = [self._prefix + k for k in self._stored()]
        kept = [key for key in old if key in new]
        is_in_order = kept == list(new)[: len(kept)]
        for key in old:
            if key not in new or not is_in_order:
                del stored_state[key]
        stored_state |= new
        self._state = {key: json.loads(text) for key, text in self._stored().items()}
        return {}
