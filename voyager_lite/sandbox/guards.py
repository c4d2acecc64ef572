"""Which attributes a program may read and write. This is what keeps it from the interpreter."""

import re
import string
from typing import Any

from RestrictedPython.transformer import INSPECT_ATTRIBUTES

#: The `__name__` of every program and skill, and so the `__module__` of all that they define.
MODULE = "program"

_HARMLESS = frozenset({"__name__", "__doc__", "__class__", "__init__"})
#: Public attributes that are not always safe: `read` looks at whose they are.
_DELICATE = frozenset({"format", "format_map", "obj"})


def is_reserved(name: str) -> bool:
    """Whether a name is of the kind that Python (`__x__`) or the sandbox (`_x_`) gives meaning."""
    return name[0] == name[-1] == "_" and bool(name.strip("_"))


def may_read(name: str) -> bool:
    """Whether an attribute of this name can be read from anything at all."""
    return name in _HARMLESS or not (is_reserved(name) or name in INSPECT_ATTRIBUTES)


def is_unguarded(name: str) -> bool:
    """Whether an attribute of this name can be read from everything."""
    return not (name.startswith("_") or name in INSPECT_ATTRIBUTES or name in _DELICATE)


def read(owner: object, name: str, *default: object) -> Any:
    """`getattr`, as programs have it."""
    if type(name) is not str:
        raise TypeError("an attribute's name must be a string")
    if is_unguarded(name) or name in ("__name__", "__doc__"):
        return getattr(owner, name, *default)
    if name == "__class__":
        return type_of(owner)
    if name in ("format", "format_map"):
        return _checked_format(getattr(owner, name, *default))
    if name == "__init__" and isinstance(owner, super):
        return getattr(owner, name)
    if _is_own(owner) and may_read(name) and not isinstance(owner, AttributeError):
        return getattr(owner, name, *default)
    if default:
        return default[0]
    raise AttributeError(f"the attribute {name} is not available")


def has(owner: object, name: str) -> bool:
    """`hasattr`, as programs have it."""
    missing = object()
    return read(owner, name, missing) is not missing


def writable(owner: object) -> object:
    """Let a program change only what it defined, since all else is shared with later programs."""
    if not _is_own(owner):
        raise AttributeError(f"{type(owner).__name__} objects are read-only")
    return owner


def type_of(value: object) -> object:
    """`type` with one argument. The real one would build classes that the policy never saw."""
    return type_of if isinstance(value, type) else type(value)


def _is_own(owner: object) -> bool:
    return getattr(owner, "__module__", None) == MODULE


def _checked_format(method: Any) -> Any:
    """`str.format` reads whatever attributes its template names, so check the template first."""
    if method is str.format or method is str.format_map:

        def checked(template: str, /, *args: Any, **kwargs: Any) -> str:
            _check_template(template)
            return method(template, *args, **kwargs)

        return checked
    if isinstance(getattr(method, "__self__", None), str):
        _check_template(method.__self__)
    return method


def _check_template(template: str) -> None:
    for _, field, spec, _ in string.Formatter().parse(template):
        for name in re.findall(r"\.([^.\[]*)", field or ""):
            if not is_unguarded(name):
                raise AttributeError(f"the attribute {name} is not available")
        if spec:
            _check_template(spec)
