"""All that the page is told about a run, as named JSON documents.

The server sends them one at a time, and an export holds them all.
"""

import builtins
import difflib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from voyager_lite.errors import ActionFailed
from voyager_lite.memory.ladder import Rung
from voyager_lite.records import Attempt, Event
from voyager_lite.skills_lib.source import global_names
from voyager_lite.store import Entry, Journal, Reply, Ruling
from voyager_lite.viewer import film
from voyager_lite.viewer.knowledge import HISTORIES
from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.rules.load import from_toml


class Documents:
    """It holds the journal open only while it reads, so the run's writer never notices it."""

    def __init__(self, folder: Path, playable: bool = False) -> None:
        self.folder, self.playable = folder, playable
        with Journal(folder) as journal:
            #: A change of rules keeps every name and id, so the first rules' art serves throughout.
            self.rules = _compiled(journal.rulebook(-1))
            self.settings = journal.settings()
        #: The world that the last film ended in, under its iteration. The next often starts there.
        self._filmed: dict[int, World] = {}

    def names(self, iterations: int) -> Iterator[str]:
        """The documents of a run this long, besides `run` itself."""
        yield "art"
        yield from (f"known/{name}" for name in HISTORIES)
        yield from (f"step/{iteration}" for iteration in range(iterations + 1))

    def get(self, name: str) -> Any:
        """A document, or None if there is none of that name."""
        with Journal(self.folder) as journal:
            match name.split("/"):
                case ["art"]:
                    return film.art(self.rules)
                case ["pulse"]:
                    return _pulse(journal)
                case ["run"]:
                    return self._run(journal)
                case ["known", kind] if kind in HISTORIES:
                    return HISTORIES[kind](journal)
                case ["step", number] if re.fullmatch(r"[0-9]{1,15}", number):
                    return self._step(journal, int(number))
        return None

    def world(self, journal: Journal, iteration: int) -> World:
        """A copy of the world as it was after an iteration."""
        rules = _compiled(journal.rulebook(iteration))
        world = World(rules, self.settings.seed, hints=self.settings.hints)
        snapshot, actions = journal.world(iteration)
        if snapshot is not None:
            world.restore(snapshot)
        world.replay(actions)
        return world

    def _run(self, journal: Journal) -> dict[str, Any]:
        pulse, status = _pulse(journal), journal.status()
        firsts = defaultdict(list)
        for item, iteration in journal.items().items():
            firsts[iteration].append(item)
        passes = enumerate(journal.passes(status.iterations), 1)
        return {
            "pulse": pulse,
            "live": _is_live(journal),
            "playable": self.playable,
            "status": vars(status),
            "timeline": [{"passed": passed, "first_held": firsts[n]} for n, passed in passes],
            "rule_changes": journal.rule_changes(),
            "rungs": [str(rung) for rung in Rung],
            "skills": _skill_counts(journal, status.iterations),
        }

    def _step(self, journal: Journal, iteration: int) -> dict[str, Any] | None:
        entries = journal.entries(iteration - 1, iteration)
        if iteration and not (entries and entries[-1].attempt.iteration == iteration):
            return None
        world = self._filmed.pop(iteration - 1, None)
        if world is None or iteration - 1 in journal.rule_changes():
            world = self.world(journal, iteration - 1)
        step = {
            "iteration": iteration,
            "attempt": _attempt(journal, entries) if iteration else None,
            "explored": film.explored(world),
            "film": film.film(world, journal.actions(iteration, iteration)),
        }
        self._filmed = {iteration: world}
        return step


@lru_cache(maxsize=4)
def _compiled(rulebook: str) -> Rules:
    return load_rules(from_toml(rulebook))


def _pulse(journal: Journal) -> str:
    """It changes whenever `run` would."""
    status = journal.status()
    return f"{status.digest} {status.ended} {_is_live(journal)}"


def _is_live(journal: Journal) -> bool:
    return journal.is_live() is not False and not journal.status().ended


def _skill_counts(journal: Journal, iterations: int) -> list[int]:
    """The size of the library after each iteration."""
    changes: Counter[int] = Counter()
    held: dict[str, bool] = {}
    for iteration, name, text in journal.history("skills"):
        changes[iteration] += bool(text) - held.get(name, False)
        held[name] = bool(text)
    return list(itertools.accumulate(changes[n] for n in range(iterations + 1)))


def _attempt(journal: Journal, entries: list[Entry]) -> dict[str, Any]:
    """The last of some entries, set against the round before it."""
    entry, attempt = entries[-1], entries[-1].attempt
    task, outcome = attempt.task, attempt.outcome
    earlier = entries[0].attempt if attempt.round > 1 else attempt
    return {
        "goal": str(task.goal),
        "about": task.goal.name if task.goal.verb != "other" else "",
        "reason": task.reason,
        "context": task.context,
        "round": attempt.round,
        "ticks": outcome.ticks,
        "passed": attempt.verdict.passed,
        "critique": attempt.verdict.critique,
        "program": marked_lines(earlier, attempt),
        "arguments": {name: repr(value) for name, value in attempt.program.arguments.items()},
        "skills": _borrowed(attempt.program.source),
        "events": [told(event) for event in outcome.events],
        "signs": list(dict.fromkeys((*outcome.before.signs, *outcome.after.signs))),
        "light": entry.light,
        "failure": str(outcome.failure or ""),
        "first_held": entry.first_held,
        "rulings": [ruled(ruling) for ruling in entry.rulings],
        "calls": [_call(reply) for reply in journal.replies_in(attempt.iteration)],
    }


def _borrowed(source: str) -> list[str]:
    """The names that a program takes from the library."""
    try:
        reads, defines = global_names(source)
    except SyntaxError:
        return []
    return sorted(reads - defines - {*dir(builtins), ActionFailed.__name__})


def marked_lines(earlier: Attempt, attempt: Attempt) -> list[tuple[str, str]]:
    """The lines of both programs, each marked "-" if removed, "+" if added, or " "."""
    old, new = (a.program.source.splitlines() for a in (earlier, attempt))
    lines: list[tuple[str, str]] = []
    for change, i, j, m, n in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            lines += [("-", line) for line in old[i:j]]
        lines += [(" " if change == "equal" else "+", line) for line in new[m:n]]
    return lines


def told(event: Event) -> dict[str, Any]:
    return {"text": event.text, "name": event.name, "bad": event.verb == "die" or event.refusal}


def ruled(ruling: Ruling) -> dict[str, Any]:
    passes = [rehearsal.failure is None for rehearsal in ruling.rehearsals]
    return {**vars(ruling), "rehearsals": passes}


def _call(reply: Reply) -> dict[str, str]:
    tokens = f"{reply.prompt_tokens:,} tokens in, {reply.reply_tokens:,} out"
    title = f"{reply.template} · {reply.model} · {tokens}"
    return {"title": title, "prompt": reply.prompt, "reply": reply.text}
