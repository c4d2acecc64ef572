"""The moments of a run that are worth a line of their own while it is watched."""

from collections.abc import Iterator

from voyager_lite.memory import Fact
from voyager_lite.memory.challenges import ChallengeRecord
from voyager_lite.store import Entry, Journal, Status


def may_have_highlights(before: Status, now: Status) -> bool:
    """Whether the last iteration is worth reading from the journal."""
    changed = (before.milestones, before.practice_ticks) != (now.milestones, now.practice_ticks)
    return changed or now.last_task.startswith(("enter ", "pass "))


def highlights(entry: Entry, status: Status) -> Iterator[str]:
    """Milestones, skills that practice has found, and visits to structures."""
    attempt, events = entry.attempt, entry.attempt.outcome.events
    name = attempt.task.goal.name
    practised = "".join(attempt.program.practised)
    if skills := [r.skill for r in entry.rulings if r.kept and f"def {r.skill}(" in practised]:
        yield f"Practised {name} for {entry.practice_ticks:,} ticks. New: {', '.join(skills)}."
    if attempt.task.goal.verb == "enter":
        yield from (event.text for event in events if event.verb == "enter" and event.name)
    for entrance in (event.name for event in events if event.verb == "pass"):
        loot = (e.gained for e in events if (e.verb, e.name) == ("loot", entrance))
        taken = ", ".join(f"{count} {item}" for gained in loot for item, count in gained.items())
        yield f"Passed every room behind {entrance}, and took {taken or 'nothing'}."
    for milestone, iteration in status.milestones.items():
        if iteration == attempt.iteration:
            yield f"Reached the milestone {milestone}."


def structures(journal: Journal) -> Iterator[str]:
    """A line for each structure that has been entered, on how far the agent has got with it."""
    records = journal.shelf("challenges", ChallengeRecord)
    for fact in journal.shelf("facts", Fact).values():
        if fact.verb != "pass" or not fact.refusals:
            continue
        if fact.works:
            yield f"{fact.name} passed"
        elif record := records.get(fact.name):
            solved = sum(bool(room.solutions) for room in record.rooms)
            yield f"{fact.name} not passed: {solved} of {len(record.rooms)} rooms are solved"
        else:
            yield f"{fact.name} not passed"
