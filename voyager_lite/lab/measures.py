"""The numbers that can be read off a run folder."""

import inspect
import json
import math
import random
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

from voyager_lite.agent.critic import StateCritic
from voyager_lite.errors import BadInput
from voyager_lite.lab import fingerprint
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.memory.facts import tiles_seen
from voyager_lite.parsing.names import suggestion
from voyager_lite.records import Attempt
from voyager_lite.roles import Situation
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import anchored_plugin, is_reference
from voyager_lite.store import Journal
from voyager_lite.store.outputs import replace_files
from voyager_lite.wiring import plugins
from voyager_lite.wiring.stored_worlds import open_world, rules_after
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import Rules
from voyager_lite.world.rules.schema import Rulebook

#: Derived from the journal, and worked out again if it is missing, behind, or from other code.
CACHE = "measures.json"
#: Retention is tried on at most this many skills, drawn at random.
RETENTION_SAMPLE = 20
OwnMeasure = Callable[[Journal], object]


class Reading:
    """A run, each part of which is read at most once."""

    def __init__(self, journal: Journal) -> None:
        self.journal, self.status, self.settings = journal, journal.status(), journal.settings()
        self.entries = journal.entries()
        self.attempts = [entry.attempt for entry in self.entries]

    @cached_property
    def rules(self) -> Rules:
        return rules_after(self.journal)

    def share(self, test: Callable[[Attempt], object]) -> float | None:
        """The percentage of iterations that pass a test."""
        return _percent(bool(test(attempt)) for attempt in self.attempts)

    def challenges_passed(self) -> list[int]:
        """How many different challenges had been passed, at the start and after each iteration."""
        passed, counts = set[str](), [0]
        for entry in self.entries:
            if entry.instance and entry.attempt.verdict.passed:
                passed.add(entry.attempt.task.goal.name)
            counts.append(len(passed))
        return counts

    def course(self) -> dict[str, list[int]]:
        """The run at its start and after each iteration, for the figures."""
        start = [attempt.outcome.before for attempt in self.attempts[:1]]
        places = start + [attempt.outcome.after for attempt in self.attempts]
        return {
            "items": list(accumulate((len(e.first_held) for e in self.entries), initial=0)),
            "challenges": self.challenges_passed(),
            "ticks": list(accumulate((entry.all_ticks for entry in self.entries), initial=0)),
            "x": [place.x - start[0].x for place in places],
            "y": [place.y - start[0].y for place in places],
        }


@dataclass(frozen=True)
class Measure:
    #: None means unknown or, for a wait, that the event never happened.
    read: Callable[[Reading], float | None]
    #: 1 if more is better, -1 if less is, and 0 if neither is.
    better: int = 1
    #: Whether it is the iteration in which something happened, and so None if it never did.
    is_wait: bool = False


def _percent(flags: Iterable[bool]) -> float | None:
    """The percentage that are true, or None if there are none at all."""
    found = list(flags)
    return 100 * sum(found) / len(found) if found else None


def _distance(run: Reading) -> float:
    """The sum over the attempts, so that the jump back after a death is not counted."""
    legs = ((attempt.outcome.before, attempt.outcome.after) for attempt in run.attempts)
    return sum(math.hypot(end.x - start.x, end.y - start.y) for start, end in legs)


def _coverage(run: Reading) -> float:
    return tiles_seen(open_world(run.journal).observe()).total()


def _skills_called(run: Reading) -> float | None:
    called = {callee for attempt in run.attempts for _, callee, _ in attempt.outcome.calls}
    return _percent(name in called for name in run.journal.knowledge().library.named)


def _retention(run: Reading) -> float | None:
    knowledge, rng = run.journal.knowledge(), random.Random(f"{run.status.seed}/retention")
    # The world's state cannot show whether a goal in prose, or one found by practice, was met.
    skills = [skill for skill in knowledge.library.named.values() if skill.goal.verb != "other"]
    passes = []
    with Sandbox() as sandbox:
        gate = Gate(WorldEnvironment.of(run.settings, sandbox, run.rules), StateCritic())
        situation = Situation(run.status.seed, 0, gate.environment.start(0).observation, knowledge)
        for skill in rng.sample(skills, min(RETENTION_SAMPLE, len(skills))):
            held = {item: n for item, n in skill.inventory.items() if item in run.rules.items}
            seed = rng.getrandbits(31)
            rehearsal, _ = gate.rehearse(replace(skill, inventory=held), seed, {}, situation)
            passes.append(rehearsal.failure is None)
    return _percent(passes)


def _events(run: Reading, test: Callable[[Any], object]) -> int:
    return sum(bool(test(event)) for attempt in run.attempts for event in attempt.outcome.events)


def _challenges(run: Reading) -> int | None:
    return run.challenges_passed()[-1] if run.settings.challenges else None


def _in_open_world(read: Callable[[Reading], float | None]) -> Callable[[Reading], float | None]:
    """Unknown for a run that is set challenges, since it never plays in the open world."""
    return lambda run: None if run.settings.challenges else read(run)


#: docs/experiments.md says what each one is.
MEASURES = {
    "items": Measure(_in_open_world(lambda run: len(run.status.items))),
    "challenges": Measure(_challenges),
    "solved": Measure(lambda run: run.status.iterations if run.status.solved else None, -1, True),
    "skills": Measure(lambda run: run.status.skills, 0),
    "passed": Measure(lambda run: run.share(lambda attempt: attempt.verdict.passed)),
    "refusals": Measure(lambda run: _events(run, lambda event: event.refusal), -1),
    "deaths": Measure(lambda run: _events(run, lambda event: event.verb == "die"), -1),
    "distance": Measure(_in_open_world(_distance), 0),
    "coverage": Measure(_in_open_world(_coverage), 0),
    "reuse": Measure(lambda run: run.share(lambda attempt: attempt.outcome.calls)),
    "skills_called": Measure(_skills_called),
    "retention": Measure(_in_open_world(_retention)),
    "code_lines": Measure(
        lambda run: sum(len(attempt.program.source.splitlines()) for attempt in run.attempts), -1
    ),
    "all_ticks": Measure(lambda run: run.status.all_ticks, 0),
}


def measure(name: str) -> Measure:
    """Any name that is not in `MEASURES` is a plug-in, or a milestone or item to wait for."""

    def wait(run: Reading) -> int | None:
        return run.status.milestones.get(name) or run.journal.items().get(name)

    if is_reference(name):  # `read_own` gives its values
        return Measure(lambda run: None, better=0)
    return MEASURES.get(name) or Measure(wait, -1, is_wait=True)


def load_own(
    names: Iterable[str], arguments: dict[str, dict[str, Any]], folder: Path
) -> dict[str, OwnMeasure]:
    """The measures that are plug-ins, each with its arguments."""
    own, unused = dict[str, OwnMeasure](), set(arguments)
    for name in filter(is_reference, names):
        function, _ = plugins.find("measure", anchored_plugin(name, folder))
        short = name.rpartition(":")[2]
        try:
            inspect.signature(function).bind("journal", **arguments.get(short, {}))
        except TypeError as error:
            raise BadInput(f"the measure {name} cannot be called with a journal: {error}") from None
        own[name] = partial(function, **arguments.get(short, {}))
        unused.discard(short)
    if unused:
        raise BadInput(f"arguments.{min(unused)} names no measure. A role's go in its arm.")
    return own


def read_own(name: str, own: OwnMeasure, folder: Path) -> float | None:
    with Journal(folder) as journal:
        try:
            value: Any = own(journal)
            return None if value is None or not math.isfinite(value) else float(value)
        except Exception as error:  # a user's function can raise anything
            raise BadInput(f"the measure {name} failed on {folder}: {error!r}") from None


def check(names: Iterable[str], book: Rulebook) -> None:
    known = {*MEASURES, *book.milestones, *book.item_names()}
    for name in names:
        if name not in known:
            raise BadInput(f"{name} is no measure, milestone or item.{suggestion(name, known)}")


def measured(folder: Path, names: Iterable[str]) -> dict[str, Any]:
    """A run's measures by name, and its `course`."""
    with Journal(folder) as journal:
        values: dict[str, Any] = {"key": [journal.status().digest, fingerprint.of_package()]}
        with suppress(FileNotFoundError, ValueError, KeyError):
            cached = json.loads((folder / CACHE).read_text(encoding="utf-8"))
            values = cached if cached["key"] == values["key"] else values
        lacking = [name for name in names if name not in values]
        if lacking or "course" not in values:
            run = Reading(journal)
            values |= {name: measure(name).read(run) for name in lacking} | {"course": run.course()}
            with suppress(OSError):  # the runs may be someone else's, and read-only
                replace_files({folder / CACHE: json.dumps(values)})
    return values
