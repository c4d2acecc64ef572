"""One program's run inside the worker: its namespaces, fuel, Bot calls and ending."""

import functools
import re
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from types import FrameType, FunctionType
from typing import Any, NoReturn, TypedDict

from voyager_lite.errors import ActionFailed
from voyager_lite.parsing.names import suggestion
from voyager_lite.sandbox import guards, toolbox, wire
from voyager_lite.sandbox.policy import compile_program
from voyager_lite.sandbox.prefetch import Prefetcher

#: A Bot call costs this much fuel, and one more unit for every `BYTES_PER_FUEL` of its messages.
CALL_FUEL, BYTES_PER_FUEL = 100, 50
MAX_TEXT = 1_000
_NOT_A_BOT = (int, float, str, list, tuple, dict, type(None))
#: Arguments of exactly these types are equal only if their JSON is. (1, 1.0 and True are equal.)
_CACHEABLE = frozenset({str, int})


class Ending(TypedDict):
    """Why a program stopped early, as far as the worker knows."""

    kind: str
    message: str
    #: Outermost first.
    frames: list[wire.Frame]
    #: The number of the uncaught refusal, whose message only the host has.
    refusal: int | None


class _Halt(BaseException):
    """Unwinds a program that must stop. If it is caught, the next step raises it again."""


class Execution:
    """One program run. `ask` sends a line to the host and returns the reply."""

    def __init__(self, job: wire.Job, memory_mb: int, ask: Callable[[bytes], bytes]) -> None:
        self.calls: Counter[tuple[str, str]] = Counter()
        self.ending: Ending | None = None
        self._job, self._memory_mb, self._ask = job, memory_mb, ask
        self._skills = skills = job["skills"]
        self._fuel = job["fuel"]
        self._prefetcher = Prefetcher(job["senses"], ask)
        self._cached_request = functools.lru_cache(maxsize=256)(_request)
        self._files = {wire.PROGRAM_FILE, *map(wire.skill_file, skills)}
        self._functions: dict[str, Callable[..., object]] = {}
        #: The skills that the program has overridden with its own functions.
        self._replaced: set[str] = set()
        self._callers: list[str] = []
        self._refusals: dict[BaseException, int] = {}
        methods = {name: staticmethod(self._primitive(name)) for name in job["primitives"]}
        self._bot = type("Bot", (), methods)()
        # Skills sit among the built-ins, where every namespace sees them and may shadow them.
        self._builtins = {
            **toolbox.BUILTINS,
            "print": self._printer(),
            **{name: self._traced(name) for name in skills},
            "__import__": toolbox.importer(),
            "_getattr_": guards.read,
            "_write_": guards.writable,
            "_step_": self._step,
        }

    def execute(self) -> None:
        """Run a program to its end, and record the result in `ending` and `calls`."""
        try:
            self._callers.append("<module>")
            namespace, entry = self._load(self._job["source"], wire.PROGRAM_FILE)
            function = namespace[entry]
            for name in self._skills.keys() & namespace.keys():
                if isinstance(namespace[name], FunctionType):
                    self._functions[name] = namespace.pop(name)
                    self._replaced.add(name)
            self._callers.append(entry)
            function(self._bot, **self._job["arguments"])
        except BaseException as error:
            self.ending = self.ending or self._explain(error)
        # A generator's `finally` may run long after this, and must not reach the next run's Bot.
        self._fuel = -1

    def _load(self, source: str, file: str) -> tuple[dict[str, Any], str]:
        try:
            code, entry = compile_program(source, file)
        except SyntaxError as error:
            where = [(file, file.strip("<>"), error.lineno)] if error.lineno else []
            self._halt("SyntaxError", error.msg, where)
        namespace = {"__name__": guards.MODULE, "__builtins__": self._builtins}
        exec(code, namespace)
        return namespace, entry

    def _traced(self, name: str) -> Callable[..., object]:
        def skill(*args: object, **kwargs: object) -> object:
            first = args[0] if args else kwargs.get("bot")
            if name not in self._replaced and isinstance(first, _NOT_A_BOT):
                raise TypeError(f"a skill takes the bot first: call it as {name}(bot, ...)")
            if name not in self._functions:
                namespace, entry = self._load(self._skills[name], wire.skill_file(name))
                self._functions[name] = namespace[entry]
            if self._callers[-1] != name and self._fuel >= 0:
                self.calls[self._callers[-1], name] += 1
            self._callers.append(name)
            try:
                return self._functions[name](*args, **kwargs)
            finally:
                self._callers.pop()

        skill.__name__ = skill.__qualname__ = name
        return skill

    def _step(self, cost: int = 1) -> bool:
        self._fuel -= cost
        if self._fuel < 0:
            message = (
                f"the program used all its {self._job['fuel']:,} steps. Does a loop never end?"
            )
            self._halt("out_of_fuel", message)
        return True

    def _halt(self, kind: str, message: str, inner: Iterable[wire.Frame] = ()) -> NoReturn:
        self._fuel = -1
        if not self.ending:
            frames = [*self._stack(), *inner]
            self.ending = Ending(kind=kind, message=_tidy(message), frames=frames, refusal=None)
        raise _Halt

    def _primitive(self, name: str) -> Callable[..., object]:
        def primitive(*args: object, **kwargs: object) -> object:
            return self._call(name, tuple(map(_tidy, args)) if name == "say" else args, kwargs)

        primitive.__name__ = primitive.__qualname__ = name
        return primitive

    def _printer(self) -> Callable[..., None]:
        def print(*values: object, sep: str | None = None, **_: object) -> None:
            self._call("say", (_tidy((" " if sep is None else sep).join(map(str, values))),), {})

        return print

    def _call(self, name: str, args: tuple[object, ...], kwargs: dict[str, object]) -> object:
        self._step(CALL_FUEL)
        if not kwargs and _CACHEABLE.issuperset(map(type, args)):
            request = self._cached_request(name, *args)
        else:
            request = _request(name, *args, **kwargs)
        if self._job["watched"]:
            self._ask(wire.encode("at", self._stack()))
        answer = self._prefetcher.answer(name, request)
        # Each of the two messages also has a byte that ends it.
        self._fuel -= (len(request) + len(answer) + 2) // BYTES_PER_FUEL
        match wire.decode(answer):
            case ["value", value]:
                return wire.unpack(value)
            case ["refused", kind, number]:
                refusal = ActionFailed(kind)
                self._refusals[refusal] = number
                raise refusal
            case ["misused", message]:
                raise TypeError(message)
            case _:
                return self._halt("over", "")

    def _explain(self, error: BaseException) -> Ending:
        stack = list(traceback.walk_tb(error.__traceback__))
        ending = Ending(
            kind=type(error).__name__[:100],
            message="",
            frames=self._frames(stack),
            refusal=self._refusals.get(error) if type(error) is ActionFailed else None,
        )
        if isinstance(error, MemoryError):
            ending["message"] = f"the program needed more than {self._memory_mb} MB"
            return ending
        try:
            ending["message"] = _tidy(error) + self._advice(error, stack[-1][0])
        except BaseException:  # The program's own `__str__` can fail in any way.
            ending["message"] = "the error has no readable message"
        return ending

    def _advice(self, error: BaseException, frame: FrameType) -> str:
        if isinstance(error, NameError) and error.name == "bot":
            return ". Use it only as a parameter: the entry is called for you."
        if isinstance(error, NameError) and error.name:
            known = [*frame.f_code.co_varnames, *frame.f_globals, *self._builtins]
            if guards.is_unguarded(error.name) and hasattr(self._bot, error.name):
                return f". Did you mean bot.{error.name}?"
            return "." + suggestion(error.name, [n for n in known if not guards.is_reserved(n)])
        if isinstance(error, AttributeError) and error.name:
            known = list(filter(guards.is_unguarded, dir(error.obj)))
            listed = f" It has: {', '.join(known[:30])}." if known else ""
            return "." + (suggestion(error.name, known) or listed)
        return ""

    def _stack(self) -> list[wire.Frame]:
        """Where the program is now, outermost first."""
        return self._frames(traceback.walk_stack(sys._getframe()))[::-1]

    def _frames(self, stack: Iterable[tuple[FrameType, int]]) -> list[wire.Frame]:
        frames = ((frame.f_code.co_filename, frame.f_code.co_name[:100], n) for frame, n in stack)
        return [frame for frame in frames if frame[0] in self._files]


def _request(name: str, /, *args: object, **kwargs: object) -> bytes:
    """Encode a Bot call. If its arguments are not JSON data, the host gets none, and says so."""
    try:
        request = wire.encode("call", name, args, kwargs)
    except (TypeError, ValueError):
        return wire.encode("call", name, None, None)
    if len(request) >= wire.MAX_CALL_BYTES:
        raise ValueError(f"the arguments of bot.{name} take over {wire.MAX_CALL_BYTES:,} bytes")
    return request


def _tidy(value: object) -> str:
    """Short text, without the memory addresses that would differ from one run to the next."""
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", str(value)[: 2 * MAX_TEXT])
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 3] + "..."
