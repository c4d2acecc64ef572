"""The host's side of a run: hand the program over, answer its Bot calls, report how it ended."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Self

from voyager_lite.errors import ActionFailed, AttemptOver
from voyager_lite.records import Failure, Program
from voyager_lite.sandbox import wire
from voyager_lite.sandbox.limits import Limits
from voyager_lite.sandbox.primitives import Misuse, primitives_of, read_call
from voyager_lite.sandbox.process import Process

#: For a longer stack, only the outermost and innermost frames are shown.
MAX_FRAMES = 12
#: Gets a program's stack, outermost first.
Watcher = Callable[[list[wire.Frame]], None]


@dataclass(frozen=True)
class Result:
    """How a program ended, and its call trace: (caller, library skill called, times)."""

    failure: Failure | None = None
    calls: tuple[tuple[str, str, int], ...] = ()


class Sandbox:
    """Runs programs in one worker, started lazily and replaced if it dies. Not thread-safe."""

    def __init__(self, limits: Limits | None = None) -> None:
        #: They can be changed between runs.
        self.limits = limits or Limits()
        #: If set, it is called just before each Bot call. That costs the program no fuel.
        self.watch: Watcher | None = None
        self._worker: Process | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the worker. A later run starts another."""
        if self._worker:
            self._worker.kill()
            self._worker = None

    def run(
        self, program: Program, bot: object, skills: Mapping[str, str] = MappingProxyType({})
    ) -> Result:
        """Call the program's entry with a proxy for `bot`. `skills` maps names to sources.

        Every failure of the program is returned in the `Result`. Only a bug in the Bot raises.
        """
        if program.fault:
            return Result(Failure("no_program", program.fault))
        worker = self._worker
        # A worker cannot raise its own memory limit, so a new limit takes a new worker.
        if not (worker and worker.alive and worker.memory_mb == self.limits.memory_mb):
            self.close()
            worker = self._worker = Process(self.limits.memory_mb)
        conversation = _Conversation(program, bot, skills, self.limits)
        try:
            with worker.on_my_core():
                result = conversation.hold(worker, self.watch)
        except wire.Garbled as garbled:
            output = garbled.text + b"\n" + worker.remaining_output()
            self.close()
            return Result(conversation.explain_death(output.decode(errors="replace")))
        except BaseException:
            self.close()  # The worker is in the middle of a program and cannot be reused.
            raise
        if result.failure and result.failure.kind == "MemoryError":
            self.close()  # Restart, so that the next program has its full memory limit.
        return result


class _Conversation:
    """One program run. Refusal messages stay in the host, where the program cannot read them."""

    def __init__(
        self, program: Program, bot: object, skills: Mapping[str, str], limits: Limits
    ) -> None:
        # Imported late, since the worker loads this package too and should start quickly.
        from pydantic_core import to_json

        self._to_json = to_json  # It writes what `wire.encode` does, several times as fast.
        self._program, self._bot, self._skills, self._limits = program, bot, dict(skills), limits
        self._bot_class: type = type(bot)
        self._refusals: list[Failure] = []
        self._over: Failure | None = None

    def hold(self, worker: Process, watch: Watcher | None) -> Result:
        """Send the job, and answer the worker until the program ends."""
        job = wire.Job(
            source=self._program.source,
            arguments=self._program.arguments,
            skills=self._skills,
            primitives=list(primitives_of(self._bot_class)),
            senses=list(getattr(self._bot, "SENSES", ())),
            fuel=self._limits.fuel,
            cpu_seconds=self._limits.cpu_seconds,
            watched=watch is not None,
        )
        line = worker.ask(wire.encode("run", job))
        while True:
            while line.startswith(wire.CALL):
                requests = line.split(wire.SEPARATOR)
                if len(requests) > wire.MAX_CALLS_IN_A_LINE:
                    raise wire.Garbled(line)
                line = worker.ask(wire.SEPARATOR.join(map(self._answer, requests)))
            match wire.decode_untrusted(line):
                case ["at", frames] if watch:
                    watch(list(map(tuple, frames)))
                    line = worker.ask(wire.encode("seen"))
                case ["done", ending, calls]:
                    return Result(ending and self._explain(**ending), tuple(map(tuple, calls)))
                case _:
                    raise wire.Garbled(line)

    def explain_death(self, output: str) -> Failure:
        """Explain why a worker died. On a timeout, its output is its stack, innermost first."""
        if "most recent call first" not in output:
            return self._over or Failure("crashed", "the program brought the interpreter down")
        stack = re.findall(r'File "(.*)", line (\d+) in (.*)', output)
        frames = [(file, function, int(number)) for file, number, function in reversed(stack)]
        message = f"the program computed for more than {self._limits.cpu_seconds:g} seconds"
        return self._explain("out_of_time", message, frames, None)

    def _answer(self, request: bytes) -> bytes:
        """Make one Bot call, and encode its answer."""
        if self._over:
            return wire.encode("over")
        try:
            name, args, kwargs = read_call(self._bot_class, request)
            value = getattr(self._bot, name)(*args, **kwargs)
        except Misuse as misuse:
            return wire.encode("misused", str(misuse))
        except ActionFailed as refusal:
            self._refusals.append(Failure(refusal.kind, str(refusal)))
            return wire.encode("refused", refusal.kind, len(self._refusals) - 1)
        except AttemptOver as over:
            self._over = Failure(over.kind, str(over))
            return wire.encode("over")
        return self._to_json(("value", wire.pack(value)))

    def _explain(
        self, kind: str, message: str, frames: Iterable[wire.Frame], refusal: int | None
    ) -> Failure:
        cause = Failure(kind, message) if refusal is None else self._refusals[refusal]
        sources = {wire.skill_file(name): source for name, source in self._skills.items()}
        sources[wire.PROGRAM_FILE] = self._program.source
        # Recursion repeats frames, so show each frame only once.
        shown = list(dict.fromkeys((file, name, n) for file, name, n in frames if file in sources))
        del shown[MAX_FRAMES // 2 : -MAX_FRAMES // 2]
        quoted = ((name, n, _line(sources[file], n)) for file, name, n in shown)
        return replace(self._over or cause, frames=tuple(quoted))


def _line(source: str, number: int) -> str:
    # Not `splitlines`, which also breaks at characters that Python's own line count ignores.
    return "".join(re.split(r"\r\n?|\n", source)[number - 1 : number]).strip()[:200]
