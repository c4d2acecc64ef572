"""The built-in names and the modules that a program can use."""

import builtins
import collections
import collections.abc
import importlib
import math
import re
from collections.abc import Callable
from typing import Any

from RestrictedPython import safe_builtins

from voyager_lite.errors import ActionFailed
from voyager_lite.sandbox import data_classes, guards, stand_ins

_ADDED = """all any ascii bin bytearray bytes classmethod dict enumerate filter format frozenset
    iter list map max min next object property reversed set sorted staticmethod sum super tuple zip
    NotImplemented RecursionError TimeoutError"""
#: `id` differs from run to run; the others are guards that `guards` replaces.
_REMOVED = ("id", "setattr", "delattr", "_getattr_")

_INTERFACES = """Callable Collection Container Generator Hashable Iterable Iterator Mapping
    MutableMapping MutableSequence MutableSet Reversible Sequence Sized"""
#: Members that programs get unchanged. The attribute guards do not apply inside library code. So
#: none of these may access attributes by a name that a program chooses, or change anything but the
#: items of an object passed in. A program must also have no way to set a special attribute on an
#: object.
_IMPORTABLE = {
    "abc": "ABC",
    "bisect": "bisect bisect_left bisect_right insort insort_left insort_right",
    "collections": "ChainMap Counter OrderedDict defaultdict deque namedtuple",
    "collections.abc": f"{_INTERFACES} Set",
    "contextlib": "nullcontext suppress",
    "copy": "copy",
    "dataclasses": "FrozenInstanceError InitVar MISSING asdict astuple is_dataclass replace",
    "enum": "auto unique",
    "fractions": "Fraction",
    "functools": "cmp_to_key partial reduce",
    "heapq": "heapify heappop heappush heappushpop heapreplace merge nlargest nsmallest",
    "itertools": """accumulate chain combinations combinations_with_replacement compress count
        cycle dropwhile filterfalse groupby islice pairwise permutations product repeat starmap
        takewhile tee zip_longest""",
    "json": "JSONDecodeError dumps loads",
    "math": " ".join(filter(guards.is_unguarded, dir(math))),
    "operator": """abs add and_ concat contains countOf eq floordiv ge getitem gt iadd index indexOf
        invert is_ is_not isub itemgetter le lshift lt mod mul ne neg not_ or_ pos pow rshift sub
        truediv truth xor""",
    "re": """Match Pattern compile error escape findall finditer fullmatch match search split sub
        subn""",
    "statistics": """StatisticsError fmean mean median median_high median_low mode multimode pstdev
        pvariance quantiles stdev variance""",
    "string": """Template ascii_letters ascii_lowercase ascii_uppercase capwords digits hexdigits
        octdigits printable punctuation whitespace""",
    "textwrap": "dedent fill indent shorten wrap",
    "typing": "NamedTuple TYPE_CHECKING TypedDict",
}
_RE_FLAGS = "A ASCII DOTALL I IGNORECASE M MULTILINE NOFLAG S U UNICODE VERBOSE X"
_ANNOTATIONS = """Annotated Any ClassVar Final Generic Literal NoReturn NotRequired Optional
    Protocol Required Self Type TypeAlias Union"""


def _members(owner: object, names: str) -> dict[str, Any]:
    return {name: getattr(owner, name) for name in names.split()}


_MODULES = {
    name: _members(importlib.import_module(name), names) for name, names in _IMPORTABLE.items()
}
_MODULES["abc"] |= _members(stand_ins, "abstractmethod")
_MODULES["collections"]["abc"] = stand_ins.namespace("collections.abc", _MODULES["collections.abc"])
_MODULES["contextlib"] |= _members(stand_ins, "contextmanager")
_MODULES["copy"] |= _members(stand_ins, "deepcopy")
_MODULES["dataclasses"] |= _members(data_classes, "dataclass field fields")
_MODULES["enum"] |= _members(stand_ins, "Enum Flag IntEnum IntFlag StrEnum")
_MODULES["functools"] |= _members(stand_ins, "cached_property lru_cache total_ordering wraps")
_MODULES["functools"]["cache"] = stand_ins.lru_cache(None)
_MODULES["operator"] |= _members(stand_ins, "attrgetter methodcaller")
_MODULES["re"] |= {name: int(flag) for name, flag in _members(re, _RE_FLAGS).items()}
_MODULES["typing"] |= {
    **_members(collections.abc, _INTERFACES),
    **{name: stand_ins.annotation(name) for name in _ANNOTATIONS.split()},
    **{"Dict": dict, "FrozenSet": frozenset, "List": list, "Set": set, "Tuple": tuple},
    **_members(collections, "Counter OrderedDict"),
    "DefaultDict": collections.defaultdict,
    "Deque": collections.deque,
    "NewType": lambda name, kind: kind,
    "TypeVar": lambda *_, **__: _MODULES["typing"]["Any"],
    "cast": lambda kind, value: value,
}
#: All that can be imported. `random` is made anew for each run.
MODULE_NAMES = tuple(sorted({*_MODULES, "random"} - {"collections.abc"}))

BUILTINS = (
    {name: value for name, value in safe_builtins.items() if name not in _REMOVED}
    | _members(builtins, _ADDED)
    | {
        "ActionFailed": ActionFailed,
        "getattr": guards.read,
        "hasattr": guards.has,
        "setattr": guards.write,
        "type": guards.type_of,
    }
)


def describe_language() -> str:
    """What a program can and cannot use, in a few sentences for a model."""
    familiar = ("open", "eval", "exec", "input", "globals", "locals", "vars", "dir", "id")
    return (
        f"Ordinary Python runs, and these modules can be imported: {', '.join(MODULE_NAMES)}. "
        "No other module can, not even time. There is no "
        f"{', '.join(name for name in familiar if name not in BUILTINS)}, async or `import *`, "
        "no metaclass, and no `__dict__`, `__new__`, `__getattr__` or `__setattr__`."
    )


def importer() -> Callable[..., stand_ins.Namespace]:
    """An `__import__` for one run. It returns only the allowed members, never a real module."""
    modules = _MODULES | {"random": stand_ins.random_members()}

    def import_(
        name: str, _globals: object = None, _locals: object = None, wanted: Any = (), *_: object
    ) -> stand_ins.Namespace:
        if name not in modules:
            raise ImportError(
                f"{name} cannot be imported, only {', '.join(MODULE_NAMES)}. "
                "Skills and ActionFailed need no import."
            )
        # `import a.b` binds the name `a`.
        name = name if wanted else name.partition(".")[0]
        return stand_ins.namespace(name, modules[name])

    return import_
