"""What a prompt shows of the agent's memory, in three tiers.

Hot memory is in every prompt. Warm memory is the lessons about the goal. Cold memory is the
earlier attempts, which are found by a search.
"""

from collections.abc import Collection, Iterable

from voyager_lite.llm import context
from voyager_lite.llm.replies import clipped
from voyager_lite.memory import Lesson, beliefs_of, lessons
from voyager_lite.memory.ladder import cause_of
from voyager_lite.records import Goal, Observation
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib.scan import suspicious
from voyager_lite.store import Entry, Journal, Ruling

MOST_LESSONS, MOST_ATTEMPTS, MOST_SIGNS, MOST_CALLED, MOST_NOT_KEPT = 4, 3, 3, 4, 4


def hot(knowledge: Knowledge) -> dict[str, object]:
    """MEMORY.md and USER.md, for every prompt that plans."""
    promoted = [lesson.text for lesson in _scanned(lessons.hot(knowledge.lessons))]
    return {"memory": promoted, "user_notes": "\n".join(knowledge.notes.values())}


def warm(goal: Goal, knowledge: Knowledge, in_full: Iterable[str] = ()) -> list[str]:
    """The lessons on a goal that are not in `hot`, and those named in `in_full` with evidence."""
    facts, always = knowledge.facts, lessons.hot(knowledge.lessons)
    layer = beliefs_of(facts).layer_of(facts.about(goal.verb, goal.name))
    found = _scanned(lessons.bearing_on(goal, layer, knowledge.lessons))
    asked = _scanned(each for each in lessons.in_force(knowledge.lessons) if each.name in in_full)
    brief = [each for each in found if each not in always and each not in asked][:MOST_LESSONS]
    return [
        *(f"{each.name}: {each.text}" for each in brief),
        *(f"{each.name}: {each.text} ({each.evidence.rung}: {each.evidence})" for each in asked),
    ]


def cold(query: str, journal: Journal, before: int, knowledge: Knowledge) -> list[str]:
    """The earlier attempts that best match a query, oldest first, with no text by a program."""
    open_rounds = journal.status().open_rounds  # these match too, and are left out
    found = journal.search(query, MOST_ATTEMPTS + open_rounds, exact_first=True)
    best = [entry for entry in found if entry.attempt.iteration < before][:MOST_ATTEMPTS]
    return [
        _attempt_line(entry, knowledge) for entry in sorted(best, key=lambda e: e.attempt.iteration)
    ]


def not_kept(journal: Journal, before: int, without: Collection[str]) -> list[str]:
    """The skills that were turned down since the previous task's last round, and why."""
    lines, shows_errors = [], {"errors", "feedback"}.isdisjoint(without)
    for entry in journal.entries(first=before - 1):
        # A reason can quote the program, which may have copied a sign.
        may_quote = shows_errors and not entry.attempt.outcome.before.signs
        lines += [_why_not(ruling, may_quote) for ruling in entry.rulings if not ruling.kept]
    return context.capped(lines, MOST_NOT_KEPT)


def _why_not(ruling: Ruling, may_quote: bool) -> str:
    reason = clipped(" ".join(ruling.reason.split()), context.LONGEST_LINE)
    if not may_quote or suspicious(reason):
        reason = reason.partition(":")[0]
    return f"{ruling.skill}: {reason}"


def signs(observation: Observation) -> list[str]:
    """The texts of signs that pass the injection scan. A prompt must show them as quotations."""
    return [text for text in observation.signs if not suspicious(text)][:MOST_SIGNS]


def _scanned(found: Iterable[Lesson]) -> list[Lesson]:
    return [each for each in found if each.origin.source == "user" or not suspicious(each.text)]


def _attempt_line(entry: Entry, knowledge: Knowledge) -> str:
    attempt, outcome = entry.attempt, entry.attempt.outcome
    result = "passed" if attempt.verdict.passed else f"failed ({cause_of(outcome)})"
    used = dict.fromkeys(name for _, name, _ in outcome.calls if name in knowledge.library.named)
    calling = f", calling {', '.join(context.capped(list(used), MOST_CALLED))}" if used else ""
    return f"iteration {attempt.iteration}, {attempt.task.goal}: {result}{calling}"
