"""Runs programs in a worker process that reaches the world only through a Bot's primitives."""

from voyager_lite.sandbox.host import Result, Sandbox
from voyager_lite.sandbox.limits import Limits
from voyager_lite.sandbox.toolbox import describe_language

__all__ = ["Limits", "Result", "Sandbox", "describe_language"]
