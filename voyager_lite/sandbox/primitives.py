"""The host's check on each Bot call, so that a Bot sees only what its signatures promise."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from voyager_lite.names import suggestion

#: Larger numbers would overflow in compiled code.
MAX_NUMBER = 10**9
MAX_NESTING = 8


class Misuse(Exception):
    """The arguments do not fit. The message shows the signature."""


class Primitive:
    """One public method of a Bot's class."""

    def __init__(self, name: str, method: Callable[..., object]) -> None:
        # Imported late, since the worker loads this package too and should start quickly.
        from pydantic import TypeAdapter

        self.name = name
        parameters = list(inspect.signature(method, eval_str=True).parameters.values())[1:]
        self.signature = inspect.Signature(parameters)
        self._types = {
            p.name: TypeAdapter(p.annotation)
            for p in parameters
            if p.annotation is not p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }

    def bind(self, args: list[Any] | None, kwargs: dict[str, Any]) -> inspect.BoundArguments:
        """The arguments, converted to their annotated types. None means that JSON refused them."""
        if args is None:
            raise self._misuse("arguments must be strings, finite numbers, or lists of them")
        if not all(map(_is_small, (*args, *kwargs.values()))):
            raise self._misuse("an argument is too large, or nested too deeply")
        try:
            bound = self.signature.bind(*args, **kwargs)
        except TypeError as error:
            unknown = [name for name in kwargs if name not in self.signature.parameters]
            nearest = suggestion(unknown[0], self.signature.parameters) if unknown else ""
            raise self._misuse(str(error)[:200], nearest) from None
        for name, value in bound.arguments.items():
            if name in self._types:
                try:
                    bound.arguments[name] = self._types[name].validate_python(value)
                    if not _is_small(bound.arguments[name]):
                        raise ValueError
                except ValueError:
                    raise self._misuse(f"{name} cannot be {value!r:.60}") from None
        return bound

    def _misuse(self, problem: str, advice: str = "") -> Misuse:
        return Misuse(f"{problem}.{advice} Usage: bot.{self.name}{self.signature}")


@functools.lru_cache(maxsize=16)
def primitives_of(bot_class: type) -> dict[str, Primitive]:
    """The public methods, by name."""
    methods = inspect.getmembers(bot_class, inspect.isfunction)
    return {name: Primitive(name, method) for name, method in methods if not name.startswith("_")}


def _is_small(value: object, depth: int = 0) -> bool:
    if isinstance(value, list | tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        return depth < MAX_NESTING and all(_is_small(part, depth + 1) for part in parts)
    return not isinstance(value, int | float) or abs(value) <= MAX_NUMBER
