"""The pure standard library does in a program what it does in plain Python."""

import re
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import pytest

from voyager_lite.records import Program
from voyager_lite.sandbox import describe_language
from voyager_lite.sandbox.toolbox import MODULE_NAMES

EXAMPLES = {
    "typing": """
        import collections.abc
        from collections.abc import Sequence
        from typing import Deque, Generic, Iterable, NamedTuple, Protocol, TypedDict, TypeVar, cast
        T = TypeVar("T", bound=int)
        class Spot(NamedTuple):
            "A place."
            x: int
            y: int = 0
            def far(self): return abs(self.x) + abs(self.y)
        class Need(TypedDict, total=False):
            name: str
        class Sized(Protocol): pass
        class Box(Sized, Generic[T]): pass
        print(Spot(1), Spot(1, -2).far(), Spot(1)._asdict(), NamedTuple("P", [("a", int)])(1))
        print(Need(name="a"), isinstance([], Iterable), isinstance(1, Sequence), cast(int, 1))
        print(isinstance({}, collections.abc.Mapping), isinstance(Box[int](), Box))
    """,
    "text": r"""
        import json, re, string, textwrap
        print(re.findall("^a.b", "A\nb", re.DOTALL | re.I | re.MULTILINE), re.subn("a", "", "aa"))
        try: json.loads("{")
        except json.JSONDecodeError as error: print(error.pos, error.msg)
        try: re.compile("(")
        except re.error as error: print(error)
        print(string.digits, string.Template("$a").substitute(a=1), textwrap.wrap("a b c", 3))
    """,
    "special methods": """
        from functools import total_ordering
        @total_ordering
        class V:
            __slots__ = ("x",)
            def __init__(self, x): setattr(self, "x", x)
            def __add__(self, other): return V(self.x + other.x)
            def __rmul__(self, k): return V(k * self.x)
            def __neg__(self): return self.__rmul__(-1)
            def __eq__(self, other): return self.x == other.x
            def __lt__(self, other): return self.x < other.x
            def __call__(self): return self.x
            def __format__(self, spec): return format(self.x, spec)
        class Bag(dict):
            def __missing__(self, key): return 0
            def __setitem__(self, key, value): super().__setitem__(key, value + 1)
        class Lost(Exception):
            def __init__(self): Exception.__init__(self, "lost")
        bag = Bag()
        bag["a"] += 1
        print(f"{-(V(1) + 2 * V(2)):3}", V(1) >= V(2), V(4)())
        print(max(bag, key=bag.__getitem__), Lost())
    """,
    "dataclasses": """
        import copy
        from dataclasses import FrozenInstanceError, asdict, astuple, dataclass, field, fields
        from dataclasses import is_dataclass, replace
        from typing import ClassVar
        @dataclass(frozen=True, order=True)
        class Spot:
            x: int
            y: int = field(default=0, compare=False)
        @dataclass
        class Plan:
            made: ClassVar[int] = 0
            at: Spot
            steps: list[str] = field(default_factory=list)
            size: int = field(init=False, repr=False)
            def __post_init__(self): self.size = len(self.steps)
        @dataclass(slots=True)
        class Trip(Plan):
            far: bool = True
            def __str__(self): return "trip"
        trip = Trip(Spot(1), ["a"])
        print(repr(trip), trip, asdict(trip), astuple(Spot(1)), replace(Spot(1), y=2), Plan.made)
        print(sorted({Spot(2), Spot(1), Spot(1, 5)}), [f.name for f in fields(trip)], Spot.y)
        print(copy.deepcopy(trip) == trip, Plan(0).steps is Plan(0).steps, is_dataclass(trip))
        try: Spot(1).x = 2
        except FrozenInstanceError as error: print(error)
        try: hash(trip)
        except TypeError as error: print(error)
        match Spot(3, 4):
            case Spot(x, y): print(x, y)
    """,
    "enum": """
        from enum import Enum, Flag, IntEnum, IntFlag, StrEnum, auto, unique
        @unique
        class Way(Enum):
            UP = (0, -1)
            DOWN = (0, 1)
            def __init__(self, dx, dy): self.dy = dy
        class Tier(IntEnum):
            LOW = auto()
            HIGH = auto()
        class Word(StrEnum):
            YES = auto()
        class Mode(str, Enum):
            A = "a"
        Bits, Ints = Flag("Bits", "A B C"), IntFlag("Ints", ["A", "B"])
        print(list(Way), Way((0, 1)).dy, Way["UP"].value, Tier.HIGH, Tier(1).name, Word.YES, Mode.A)
        print(Bits.A | Bits.C, Ints(3), list(Tier.__members__), isinstance(Tier.LOW, Enum))
        print(list(Enum("E", "A, B", start=5)), list(Enum("E", {"A": "x"})))
        match Tier(2):
            case Tier.HIGH: print("high")
    """,
    "functions": """
        import abc, contextlib, functools, operator
        def twice(function):
            @functools.wraps(function)
            def wrapper(n): return 2 * function(n)
            return wrapper
        @functools.lru_cache(maxsize=None)
        def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
        @functools.cache
        @twice
        def same(n): return n
        class Base(abc.ABC):
            @abc.abstractmethod
            def go(self): pass
        class Lazy(Base):
            def go(self): pass
            def register(self): return "mine"
            @functools.cached_property
            def value(self): print("once")
        @contextlib.contextmanager
        def inside(): yield 1
        lazy = Lazy()
        with inside() as one, contextlib.suppress(TypeError):
            print(fib(60), same(one), same.__name__, lazy.value, lazy.value, lazy.register())
            print(Base())
        print(operator.attrgetter("real", "imag.real")(3))
        print(operator.methodcaller("split", "b")("abc"))
    """,
    "numbers": """
        import bisect, collections, fractions, heapq, random, statistics
        print(statistics.mean([1, 2]), statistics.stdev([1, 2, 4]), statistics.mode("aab"))
        print(fractions.Fraction(1, 3) * 2, random.Random(3).randint(0, 99), bisect.bisect([1], 2))
        print(dict(collections.ChainMap({1: 2})), heapq.nsmallest(1, [2, 1]))
    """,
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_program_prints_what_plain_python_does(sandbox, bot, name, capsys, monkeypatch):
    source = textwrap.dedent(EXAMPLES[name]) + "\ndef main(bot): pass\n"
    monkeypatch.setitem(sys.modules, "program", ModuleType("program"))
    exec(source, vars(sys.modules["program"]))
    assert sandbox.run(Program(source), bot).failure is None
    assert bot.said == capsys.readouterr().out.splitlines()


def test_the_description_and_the_manual_name_the_modules_that_run(run):
    manual = (Path(__file__).parents[2] / "docs/bot.md").read_text(encoding="utf-8")
    paragraph = next(
        text for text in manual.split("\n\n") if text.startswith("Programs can import")
    )
    assert tuple(re.findall(r"`(\w+)`", paragraph)) == MODULE_NAMES
    assert ", ".join(MODULE_NAMES) in describe_language()
    assert run(f"import {', '.join(MODULE_NAMES)}").failure is None
