"""Validation of each Bot call, so that a Bot only gets arguments that match its signatures."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from voyager_lite.parsing.names import suggestion
from voyager_lite.sandbox import wire

#: Larger numbers would overflow in compiled code.
MAX_NUMBER = 10**9
MAX_NESTING = 8
Arguments = tuple[list[Any], dict[str, Any]]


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
        self._names_by_shape: dict[tuple[Any, ...], list[str]] = {}
        self._validators = {
            p.name: TypeAdapter(p.annotation).validator.validate_python
            for p in parameters
            if p.annotation is not p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        }

    def bind(self, args: list[Any], kwargs: dict[str, Any]) -> Arguments:
        """Convert arguments to their annotated types."""
        shape = (len(args), *kwargs)
        names = self._names_by_shape.get(shape) or self._names_for(shape)
        converted = list(map(self._convert, names, [*args, *kwargs.values()]))
        return converted[: len(args)], dict(zip(kwargs, converted[len(args) :], strict=True))

    def _names_for(self, shape: tuple[Any, ...]) -> list[str]:
        """The parameter name for each argument. `shape` is (positional count, *keyword names).

        The result is cached, since binding a signature takes longer than most Bot calls.
        """
        count, *keywords = shape
        try:
            self.signature.bind(*range(count), **dict.fromkeys(keywords))
        except TypeError as error:
            unknown = [name for name in keywords if name not in self.signature.parameters]
            nearest = suggestion(unknown[0], self.signature.parameters) if unknown else ""
            raise self.misuse(str(error)[:200], nearest) from None
        # Arguments beyond the named parameters go to a `*args`, which has no type to check.
        named = [p.name for p in self.signature.parameters.values() if p.kind < p.VAR_POSITIONAL]
        positional = (named + [""] * count)[:count]
        self._names_by_shape[shape] = positional + keywords
        return positional + keywords

    def _convert(self, name: str, value: object) -> object:
        if not _is_small(value):
            raise self.misuse("an argument is too large, or nested too deeply")
        if name not in self._validators:
            return value
        try:
            converted = self._validators[name](value)
            if converted is value or _is_small(converted):
                return converted
        except ValueError:
            pass
        raise self.misuse(f"{name} cannot be {value!r:.60}")

    def misuse(self, problem: str, advice: str = "") -> Misuse:
        return Misuse(f"{problem}.{advice} Usage: bot.{self.name}{self.signature}")


@functools.lru_cache(maxsize=16)
def primitives_of(bot_class: type) -> dict[str, Primitive]:
    """The public methods, by name."""
    methods = inspect.getmembers(bot_class, inspect.isfunction)
    return {name: Primitive(name, method) for name, method in methods if not name.startswith("_")}


@functools.lru_cache(maxsize=1024)
def read_call(bot_class: type, request: bytes) -> tuple[str, list[Any], dict[str, Any]]:
    """The method that an encoded call names, and its validated arguments.

    Programs repeat the same few calls, so the result is cached.
    """
    primitives = primitives_of(bot_class)
    if len(request) >= wire.MAX_CALL_BYTES:
        raise wire.Garbled(request)
    match wire.decode_untrusted(request):
        case ["call", str(name), list(args), dict(kwargs)] if name in primitives:
            return name, *primitives[name].bind(args, kwargs)
        case ["call", str(name), None, None] if name in primitives:  # they could not be encoded
            raise primitives[name].misuse(
                "arguments must be strings, finite numbers, or lists of them"
            )
    raise wire.Garbled(request)


def _is_small(value: object, depth: int = 0) -> bool:
    if isinstance(value, (int, float)):
        return abs(value) <= MAX_NUMBER
    if isinstance(value, (list, tuple, dict)):
        parts = value.values() if isinstance(value, dict) else value
        return depth < MAX_NESTING and all(_is_small(part, depth + 1) for part in parts)
    return True
