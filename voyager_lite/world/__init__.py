"""The world: its rulebooks, its compiled engine, and the Bot that programs act through."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from voyager_lite.world.world import Bot, Rules, World, load_rules

__all__ = ["Bot", "Rules", "World", "load_rules"]


def __getattr__(name: str) -> Any:
    """Import the engine on first use, so that reading a rulebook does not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.world"), name)
