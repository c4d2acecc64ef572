"""The sandbox's replacement for the `dataclasses` module.

The real module compiles code from the names in its `Field` objects, and reads attributes by those
names, so a program must never get a real `Field`. The real decorator is therefore applied to a
hidden twin of the program's class, and the generated methods are copied back.
"""

import dataclasses
import re
from typing import Any, ClassVar, NamedTuple

from voyager_lite.sandbox import guards

#: What `dataclasses` may generate, and what it takes into account if the class has it already.
_METHODS = "init post_init repr eq lt le gt ge hash setattr delattr match_args dataclass_fields"
_COPIED = frozenset(f"__{name}__" for name in _METHODS.split())
#: Annotations are never evaluated, so these two markers are recognized by their text.
_MARKERS = {"ClassVar": ClassVar, "InitVar": dataclasses.InitVar}


class _Options(dict[str, Any]):
    """The options that a program passed to `field`."""


class Field(NamedTuple):
    name: str
    default: Any
    default_factory: Any


def field(**options: Any) -> _Options:
    return _Options(options)


def fields(class_or_instance: Any) -> tuple[Field, ...]:
    found = dataclasses.fields(class_or_instance)
    return tuple(Field(each.name, each.default, each.default_factory) for each in found)


def dataclass(cls: Any = None, /, *, slots: bool = False, **options: Any) -> Any:
    """The sandbox's `dataclass` decorator. It ignores `slots`, which only saves memory."""
    if cls is None:
        return lambda later: dataclass(later, **options)
    if not isinstance(guards.writable(cls), type):
        raise TypeError("dataclass takes only a class")
    own = dict(vars(cls))
    annotations = {_field_name(name): _marker(text) for name, text in cls.__annotations__.items()}
    body = {name: own[name] for name in own if name in _COPIED}
    if hasattr(cls, "__post_init__"):
        body["__post_init__"] = cls.__post_init__
    for name in (name for name in annotations if name in own):
        given = own[name]
        body[name] = dataclasses.field(**given) if type(given) is _Options else given
    bases = tuple(vars(base)["__twin__"] for base in cls.__mro__[1:] if "__twin__" in vars(base))
    twin = type(cls.__name__, bases, body | {"__annotations__": annotations, "__doc__": "Hidden."})
    cls.__twin__ = dataclasses.dataclass(twin, **options)
    for name in [*annotations, *sorted(_COPIED - {"__post_init__"})]:
        if name in vars(twin):
            setattr(cls, name, vars(twin)[name])
        elif name in own:  # a field with no default
            delattr(cls, name)
    return cls


def _field_name(name: str) -> str:
    """Validate a field's name, since the generated methods read fields without a guard."""
    if not guards.own_name(name).isidentifier() or not (
        name[0] == "_" or guards.is_unguarded(name)
    ):
        raise TypeError(f"a field cannot be called {name}")
    return name


def _marker(annotation: object) -> object:
    first = re.match(r"(?:\w+\.)?(\w*)", str(annotation))
    return _MARKERS.get(first[1] if first else "", object)
