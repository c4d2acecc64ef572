"""The built-in critic, which judges by the change in the world and never by the program."""

from voyager_lite.records import Goal, Observation, Outcome, Task, Verdict, layer_name
from voyager_lite.roles import Situation


class StateCritic:
    def judge(self, task: Task, outcome: Outcome, situation: Situation) -> Verdict:
        return state_verdict(task.goal, outcome)


def state_verdict(goal: Goal, outcome: Outcome) -> Verdict:
    if death := next((event for event in outcome.events if event.verb == "die"), None):
        return Verdict(False, f"{death.text} A death fails the attempt.")
    if goal.verb == "other":
        return Verdict(False, "The world's state cannot show whether this goal was met.")
    if progress(goal, outcome) >= goal.count:
        return Verdict(True)
    return Verdict(False, f"{_shortfall(goal, outcome)} {_cause(outcome)}")


def reward_verdict(goal: Goal, outcome: Outcome) -> Verdict:
    """The verdict to train a model on. A goal that was met before the program ran earns nothing."""
    verdict = state_verdict(goal, outcome)
    if verdict.passed and progress(goal, Outcome(outcome.before, outcome.before)) >= goal.count:
        return Verdict(False, "The goal was met before the program ran.")
    return verdict


def progress(goal: Goal, outcome: Outcome) -> int:
    """How much of the goal's count an outcome achieved."""
    before, after = outcome.before, outcome.after
    deeds = [event for event in outcome.events if not event.refusal]
    if goal.verb == "hold":
        return goal.amount_in(after.inventory)
    if goal.verb == "pass" and _is_a_challenge(goal, outcome):
        return bool(after.room and after.room.exit is None)
    if goal.verb == "build":
        return any(event.verb == "place" for event in deeds) and bool(sites(goal, after))
    if goal.verb == "get":
        if any(name in after.meters or name in after.achievements for name in goal.names):
            # Meters also fall with time, so their net change would hide a meal.
            return sum(goal.amount_in(event.gained) for event in deeds)
        return goal.amount_in(after.inventory) - goal.amount_in(before.inventory)
    if goal.verb == "reach" and {after.biome, layer_name(after.layer)} & {*goal.names}:
        return goal.count
    return sum(
        event.times
        for event in deeds
        if event.verb == goal.verb
        and (not goal.name or event.name in goal.names)
        and goal.item in ("", event.item)
    )


def _is_a_challenge(goal: Goal, outcome: Outcome) -> bool:
    """A challenge starts in its first room. A structure is entered, and passing it is an event."""
    return bool(outcome.before.room) and "entrance" not in outcome.after.marks.get(goal.name, ())


def sites(goal: Goal, observation: Observation) -> list[tuple[int, int, int]]:
    """Where a structure stands in view, whole and as it is drawn: each corner's x, y and layer."""
    seen = tiles_in_view(observation)
    return [
        (left, top, observation.layer)
        for left, top in seen
        if all(seen.get(tile) == name for tile, name in blocks_of(goal, left, top).items())
    ]


def tiles_in_view(observation: Observation) -> dict[tuple[int, int], str]:
    """The blocks in view, by x and y. The player is in the middle."""
    rows = observation.tiles
    return {
        (observation.x + x - len(row) // 2, observation.y + y - len(rows) // 2): name
        for y, row in enumerate(rows)
        for x, name in enumerate(row)
    }


def blocks_of(goal: Goal, left: int, top: int) -> dict[tuple[int, int], str]:
    """By tile: the blocks of a structure whose north-west corner is at `left` and `top`."""
    rows = enumerate(goal.blueprint, top)
    return {(x, y): name for y, row in rows for x, name in enumerate(row, left) if name}


def _shortfall(goal: Goal, outcome: Outcome) -> str:
    after, done = outcome.after, progress(goal, outcome)
    if goal.verb == "pass":
        if after.room:
            return f"Ended in room {after.room.number}."
        return f"Did not pass the rooms behind {goal.name}."
    if goal.verb == "build":
        return f"No newly built {goal.name} stands whole in view."
    if goal.verb == "reach":
        return f"Did not reach {goal.name}: ended on {layer_name(after.layer)}, in {after.biome}."
    if goal.verb == "hold":
        return f"Holding {done} of the {goal.count} {goal.name} wanted."
    if goal.verb == "get":
        held = goal.amount_in(outcome.before.inventory)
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
