"""The built-in critic, which judges by the change in the world and never by the program."""

from voyager_lite.records import Goal, Observation, Outcome, Task, Verdict
from voyager_lite.roles import Situation


class StateCritic:
    def judge(self, task: Task, outcome: Outcome, situation: Situation) -> Verdict:
        goal = task.goal
        if death := next((event for event in outcome.events if event.verb == "die"), None):
            return Verdict(False, f"{death.text} A death fails the attempt.")
        if goal.verb == "other":
            return Verdict(False, "The world's state cannot show whether this goal was met.")
        if progress(goal, outcome) >= goal.count:
            return Verdict(True)
        return Verdict(False, f"{_shortfall(goal, outcome)} {_cause(outcome)}")


def progress(goal: Goal, outcome: Outcome) -> int:
    """How much of the goal's count an outcome achieved."""
    before, after = outcome.before, outcome.after
    deeds = [event for event in outcome.events if not event.refusal]
    if goal.verb == "hold":
        return after.inventory.get(goal.name, 0)
    if goal.verb == "build":
        return any(event.verb == "place" for event in deeds) and stands(goal.blueprint, after)
    if goal.verb == "get":
        if goal.name in after.meters or goal.name in after.achievements:
            # Meters also fall with time, so their net change would hide a meal.
            return sum(event.gained.get(goal.name, 0) for event in deeds)
        return after.inventory.get(goal.name, 0) - before.inventory.get(goal.name, 0)
    if goal.verb == "reach" and goal.name in (after.biome, f"layer_{after.layer}"):
        return goal.count
    return sum(
        event.times
        for event in deeds
        if event.verb == goal.verb
        and goal.name in ("", event.name)
        and goal.item in ("", event.item)
    )


def stands(blueprint: tuple[tuple[str, ...], ...], observation: Observation) -> bool:
    """Whether a structure is in view, whole and the same way up as it is drawn."""
    seen = {(x, y): name for y, row in enumerate(observation.tiles) for x, name in enumerate(row)}
    parts = [(x, y, name) for y, row in enumerate(blueprint) for x, name in enumerate(row) if name]
    return any(
        all(seen.get((left + x, top + y)) == name for x, y, name in parts) for left, top in seen
    )


def _shortfall(goal: Goal, outcome: Outcome) -> str:
    after, done = outcome.after, progress(goal, outcome)
    if goal.verb == "build":
        return f"No newly built {goal.name} stands whole in view."
    if goal.verb == "reach":
        return f"Did not reach {goal.name}: ended on layer_{after.layer}, in {after.biome}."
    if goal.verb == "hold":
        return f"Holding {done} of the {goal.count} {goal.name} wanted."
    if goal.verb == "get":
        held = outcome.before.inventory.get(goal.name)
        note = f"; the {held} held at the start do not count" if held else ""
        return f"Gained {done} of the {goal.count} {goal.name} wanted{note}."
    return f"Did '{goal.key}' {done} of the {goal.count} times wanted."


def _cause(outcome: Outcome) -> str:
    if outcome.failure:
        return f"The program stopped early ({outcome.failure.kind}): {outcome.failure.message}"
    if refusals := [event for event in outcome.events if event.refusal]:
        return f"The program went on after a refusal: {refusals[-1].text}"
    if not outcome.ticks:
        return "The program took no action."
    return "The program ended without an error, but did too little."
