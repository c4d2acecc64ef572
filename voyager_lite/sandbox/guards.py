"""Which attributes a program may read and write. These guards hide interpreter internals."""

import enum
import re
import string
from typing import Any, TypeVar

from RestrictedPython.transformer import INSPECT_ATTRIBUTES

#: The `__name__` of every program and skill, and so the `__module__` of all that they define.
MODULE = "program"

_ARITHMETIC = "add sub mul matmul truediv floordiv mod divmod pow lshift rshift and or xor"
_OTHERS = """init post_init str repr format eq ne lt le gt ge hash bool len iter next reversed
    contains getitem setitem delitem missing call enter exit neg pos abs invert int float complex
    index round trunc floor ceil"""
#: The special methods that a program can define and call. None of them takes part in looking up
#: attributes, or in making, copying or destroying objects.
SPECIAL_METHODS = frozenset(
    [f"__{name}__" for name in _OTHERS.split()]
    + [f"__{form}{name}__" for name in _ARITHMETIC.split() for form in ("", "r", "i")]
)
_TEXTS = ("__name__", "__qualname__", "__doc__")
_HARMLESS = SPECIAL_METHODS | {*_TEXTS, "__class__", "__members__"}
#: Public attributes that are unsafe on some objects, so `read` checks the object first.
_DELICATE = frozenset({"format", "format_map", "obj", "mro", "register"})
_T = TypeVar("_T")


def is_reserved(name: str) -> bool:
    """Whether a name has a form reserved by Python (`__x__`) or by the sandbox (`_x_`)."""
    return name[0] == name[-1] == "_" and bool(name.strip("_"))


def may_read(name: str) -> bool:
    """Whether an attribute of this name may be read from at least some objects."""
    return name in _HARMLESS or not (is_reserved(name) or name in INSPECT_ATTRIBUTES)


def is_unguarded(name: str) -> bool:
    """Whether an attribute of this name is safe to read from any object."""
    return not (name.startswith("_") or name in INSPECT_ATTRIBUTES or name in _DELICATE)


def read(owner: object, name: str, *default: object) -> Any:
    """The sandbox's `getattr`."""
    if type(name) is not str:
        raise TypeError("an attribute's name must be a string")
    if is_unguarded(name) or name in _TEXTS:
        return getattr(owner, name, *default)
    if name == "__class__":
        return type_of(owner)
    if name in ("format", "format_map"):
        return _checked_format(getattr(owner, name, *default))
    if name == "__init__" and (isinstance(owner, type | super) or _is_own(owner)):
        return _checked_init(getattr(owner, name))
    if name in SPECIAL_METHODS and name != "__init__":
        return getattr(owner, name, *default)
    if name == "__members__" and isinstance(owner, enum.EnumType):
        return dict(owner.__members__)
    if _is_own(owner) and may_read(name) and not isinstance(owner, AttributeError):
        value = getattr(owner, name, *default)
        # A metaclass's `mro` leads to the classes behind the stand-ins, and its `register` would
        # change `isinstance` for later programs.
        if name not in ("mro", "register") or not callable(value) or _is_own(value):
            return value
    if default:
        return default[0]
    raise AttributeError(f"the attribute {name} is not available")


def has(owner: object, name: str) -> bool:
    """The sandbox's `hasattr`."""
    missing = object()
    return read(owner, name, missing) is not missing


def write(owner: object, name: str, value: object) -> None:
    """The sandbox's `setattr`."""
    setattr(writable(owner), own_name(name), value)


def own_name(name: str) -> str:
    """Check a name that a program wants to give to an attribute."""
    if type(name) is not str or not name:
        raise TypeError("an attribute's name must be a string")
    if is_reserved(name):
        raise AttributeError(f"the attribute {name} is not available")
    return name


def writable(owner: _T) -> _T:
    """Allow writes only to objects the program defined; others are shared with later programs."""
    if not _is_own(owner):
        raise AttributeError(f"{type(owner).__name__} objects are read-only")
    return owner


def type_of(value: object) -> object:
    """The sandbox's one-argument `type`. The real `type` could create unchecked classes."""
    return type_of if isinstance(value, type) else type(value)


def _is_own(owner: object) -> bool:
    return getattr(owner, "__module__", None) == MODULE


def _checked_init(method: Any) -> Any:
    """Guard an unbound `__init__`, which would otherwise write to any object passed as `self`."""
    if hasattr(method, "__self__"):
        return method
    return lambda self, /, *args, **kwargs: method(writable(self), *args, **kwargs)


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
