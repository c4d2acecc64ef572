"""Voyager Lite: a Minecraft-style open world, and an agent that keeps learning in it.

Each name is imported on first use, because the sandbox's worker and `--help` import this package
and need none of them.
"""

from importlib import import_module

from voyager_lite import registration as registration

TYPE_CHECKING = False  # type checkers take this for true, and `typing` stays unimported
if TYPE_CHECKING:
    from voyager_lite.api import Run as Run
    from voyager_lite.api import fork as fork
    from voyager_lite.api import learn as learn
    from voyager_lite.api import resume as resume
    from voyager_lite.api import solve as solve
    from voyager_lite.errors import ActionFailed as ActionFailed
    from voyager_lite.errors import BadInput as BadInput
    from voyager_lite.errors import Stopped as Stopped
    from voyager_lite.records import Attempt as Attempt
    from voyager_lite.records import Event as Event
    from voyager_lite.records import Goal as Goal
    from voyager_lite.records import Observation as Observation
    from voyager_lite.records import Outcome as Outcome
    from voyager_lite.records import Program as Program
    from voyager_lite.records import Task as Task
    from voyager_lite.records import Verdict as Verdict
    from voyager_lite.roles import Situation as Situation
    from voyager_lite.settings import Settings as Settings
    from voyager_lite.store import Journal as Journal
    from voyager_lite.world import World as World

_EXPORTS = {
    "api": "Run fork learn resume solve",
    "errors": "ActionFailed BadInput Stopped",
    "records": "Attempt Event Goal Observation Outcome Program Task Verdict",
    "roles": "Situation",
    "settings": "Settings",
    "store": "Journal",
    "world": "World",
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name in _EXPORTS:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(__getattr__(_HOMES[name]), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
