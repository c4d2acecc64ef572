"""Safe replacements for standard library members that programs cannot be given directly.

The attribute guards do not apply inside library code. The real versions access attributes by a name
that the program chooses, change objects shared with later programs, or expose interpreter
internals.
"""

import abc
import contextlib
import copy
import enum
import functools
import random
from collections.abc import Callable, Mapping
from types import FunctionType, GenericAlias
from typing import Any

from voyager_lite.sandbox import guards

_RANDOM = """betavariate choice choices expovariate gauss getrandbits normalvariate randint random
    randrange sample shuffle triangular uniform"""


class Namespace:
    """Replaces a module. A `SimpleNamespace` would give programs access to its constructor."""


def namespace(name: str, members: Mapping[str, object]) -> Namespace:
    made = Namespace()
    vars(made).update(members, __name__=f"{name} (in part)")
    return made


def annotation(name: str) -> type:
    """A placeholder for a name from `typing`, since some real ones evaluate string arguments."""
    return type(name, (), {"__class_getitem__": classmethod(GenericAlias)})


def random_members(first_seed: Any = None) -> dict[str, Any]:
    """The functions of a new random generator, whose default seed is 0 for reproducibility."""
    generator = random.Random(first_seed or 0)

    def seed(value: Any = None) -> None:
        generator.seed(value or 0)

    def new_generator(seed: Any = None) -> Namespace:
        return namespace("Random", random_members(seed))

    members = {name: getattr(generator, name) for name in _RANDOM.split()}
    return members | {"seed": seed, "Random": new_generator}


def deepcopy(value: object) -> object:
    """`copy.deepcopy` without `memo`, which would expose the `__dict__` of copied objects."""
    return copy.deepcopy(value)


def attrgetter(*paths: str) -> Callable[[object], object]:
    def get(owner: object) -> object:
        values = tuple(functools.reduce(guards.read, path.split("."), owner) for path in paths)
        return values[0] if len(values) == 1 else values

    return get


def methodcaller(name: str, /, *args: object, **kwargs: object) -> Callable[[object], object]:
    return lambda owner: guards.read(owner, name)(*args, **kwargs)


# Decorators


def _function(value: object) -> Any:
    """Require a function: decorators copy `__dict__`, which for a class holds special methods."""
    if not isinstance(value, FunctionType):
        raise TypeError("this decorator takes only a function")
    return value


def wraps(wrapped: object) -> Callable[[object], object]:
    def decorate(wrapper: object) -> object:
        function = _function(guards.writable(wrapper))
        function.__name__ = guards.read(wrapped, "__name__", function.__name__)
        function.__doc__ = guards.read(wrapped, "__doc__", None)
        return function

    return decorate


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    if callable(maxsize):  # used without parentheses
        return lru_cache()(maxsize)
    return lambda function: functools.lru_cache(maxsize, typed)(_function(function))


def cached_property(method: object) -> property:
    key = f"cached {_function(method).__name__}"

    def get(owner: object) -> object:
        kept = vars(guards.writable(owner))
        if key not in kept:
            kept[key] = _function(method)(owner)
        return kept[key]

    return property(get)


def total_ordering(cls: Any) -> object:
    return functools.total_ordering(guards.writable(cls))


def abstractmethod(method: object) -> object:
    return abc.abstractmethod(_function(guards.writable(method)))


def contextmanager(generator: object) -> object:
    return contextlib.contextmanager(_function(generator))


# Enumerations


class _EnumType(enum.EnumType):
    def __call__(cls, value: Any, names: Any = None, *, start: int = 1) -> Any:  # type: ignore[override]
        """Look up a member or, as in `Enum("Name", "A B")`, make a class with checked names."""
        if names is None:
            return super().__call__(value)
        if isinstance(names, str):
            names = names.replace(",", " ").split()
        entries = names.items() if isinstance(names, dict) else names
        pairs = [(each, enum.auto()) if isinstance(each, str) else each for each in entries]
        members = [(guards.own_name(name), member) for name, member in pairs]
        if start != 1 and members and isinstance(members[0][1], enum.auto):
            members[0] = (members[0][0], start)
        return super().__call__(value, members, module=guards.MODULE)


class Enum(enum.Enum, metaclass=_EnumType):
    pass


class IntEnum(Enum, enum.IntEnum):
    pass


class StrEnum(Enum, enum.StrEnum):
    pass


class Flag(Enum, enum.Flag):
    pass


class IntFlag(Flag, enum.IntFlag):
    pass
