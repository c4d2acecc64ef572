"""The built-in names and the modules that a program can use."""

import builtins
import copy
import importlib
import math
import random
from collections.abc import Callable
from types import GenericAlias
from typing import Any

from RestrictedPython import safe_builtins

from voyager_lite.errors import ActionFailed
from voyager_lite.sandbox import guards

_ADDED = """all any ascii bin bytes classmethod dict enumerate filter format frozenset iter list map
    max min next object property reversed set sorted staticmethod sum super tuple zip
    NotImplemented RecursionError TimeoutError"""
#: `id` differs from run to run; the others are guards that `guards` replaces.
_REMOVED = ("id", "setattr", "delattr", "_getattr_")

#: No guard sees what a library does. So none of these may read or write attributes by a name that
#: a program chooses, and a program must have no way to put a special attribute on an object.
_IMPORTABLE = {
    "bisect": "bisect bisect_left bisect_right insort",
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "copy",
    "functools": "cmp_to_key partial reduce",
    "heapq": "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
    "itertools": """accumulate chain combinations combinations_with_replacement compress count
        cycle dropwhile filterfalse groupby islice pairwise permutations product repeat starmap
        takewhile tee zip_longest""",
    "json": "dumps loads",
    "math": " ".join(filter(guards.is_unguarded, dir(math))),
    "operator": "add itemgetter mul neg sub",
    "re": "compile escape findall finditer fullmatch match search split sub",
}
_RANDOM = "choice choices gauss randint random randrange sample shuffle uniform"
_TYPING = "Any Callable Iterable Iterator Literal Mapping Optional Sequence Union"


class _Annotation:
    """Stands in for `typing`'s names, some of which evaluate the strings that they are given."""

    def __class_getitem__(cls, parameters: Any) -> GenericAlias:
        return GenericAlias(cls, parameters)


class _Module:
    """Stands in for a module. A `SimpleNamespace` would lend programs its constructor."""


def _deepcopy(value: object) -> object:
    """Without `memo`, in which the real one would hand back the `__dict__` of what it copied."""
    return copy.deepcopy(value)


def _members(owner: object, names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names.split()}


_MODULES = {
    name: _members(importlib.import_module(name), names) for name, names in _IMPORTABLE.items()
}
_MODULES["copy"] |= {"deepcopy": _deepcopy}
_MODULES["re"] |= {"I": 2, "IGNORECASE": 2}
_MODULES["typing"] = dict.fromkeys(_TYPING.split(), _Annotation) | {
    kind.__name__.title(): kind for kind in (dict, list, set, tuple)
}

BUILTINS = (
    {name: value for name, value in safe_builtins.items() if name not in _REMOVED}
    | _members(builtins, _ADDED)
    | {
        "ActionFailed": ActionFailed,
        "getattr": guards.read,
        "hasattr": guards.has,
        "type": guards.type_of,
    }
)


def importer() -> Callable[..., _Module]:
    """An `__import__` for one run. It hands out chosen members, never a module itself."""
    generator = random.Random(0)

    def seed(value: int | float | str | None = None) -> None:
        generator.seed(value or 0)

    modules = _MODULES | {"random": _members(generator, _RANDOM) | {"seed": seed}}

    def import_(name: str, *_: object) -> _Module:
        if name not in modules:
            raise ImportError(
                f"{name} cannot be imported, only {', '.join(sorted(modules))}. "
                "Skills and ActionFailed need no import."
            )
        module = _Module()
        vars(module).update(modules[name], __name__=f"{name} (in part)")
        return module

    return import_
