"""Runs programs in a worker process that reaches the world only through a Bot's primitives."""

from voyager_lite.sandbox.host import Result, Sandbox
from voyager_lite.sandbox.limits import Limits

__all__ = ["Limits", "Result", "Sandbox"]
