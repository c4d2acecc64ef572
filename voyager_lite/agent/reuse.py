"""Skill reuse (the setting `light_loop`): a trusted skill is run again, with no coder asked."""

from collections.abc import Iterable
from dataclasses import replace

from voyager_lite.learner.care import LOW
from voyager_lite.learner.inventory import is_crowded
from voyager_lite.lifecycle.imports import Search
from voyager_lite.memory.ladder import PASSES_TO_PROMOTE
from voyager_lite.parsing.names import words
from voyager_lite.records import Goal, Program, Task
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.settings import Settings
from voyager_lite.skills_lib import Skill
from voyager_lite.skills_lib.source import optional_parameters
from voyager_lite.skills_lib.trace import deeds_in


def existing_program(
    task: Task, situation: Situation, imports: Search, settings: Settings
) -> Program | None:
    """Before a task's first round: verify the imported skills for it, and look for one to reuse."""
    if situation.rounds or task.fault:
        return None
    imports.toward(task.goal)
    return replay(task.goal, situation) if settings.light_loop else None


def replay(goal: Goal, situation: Situation) -> Program | None:
    """The call of a trusted skill that meets a goal, if there is one and its preconditions hold."""
    knowledge, seen = situation.knowledge, situation.observation
    if goal.verb == "place" and knowledge.features:
        return None  # a job's blocks must stay, and a replay may dig up the one that it just placed
    count = goal.count - (goal.amount_in(seen.inventory) if goal.verb == "hold" else 0)
    if skill := knowledge.library.for_goal(goal.key):
        count = goal.count
    elif goal.verb == "hold" and count > 0:
        skill = knowledge.library.for_goal(f"get {goal.name}")
    if skill is None or goal.verb == "other" or (call := _call(skill, count)) is None:
        return None
    program = Program(f"def main(bot):\n    {call}\n")
    steps = [
        knowledge.library.named.get(name) for name in knowledge.library.sources(program.source)
    ]
    # A replay does not stop to eat, to climb out of a structure or to make room.
    is_fit = all(level > LOW * most for level, most in seen.meters.values())
    is_fit = is_fit and not (seen.room or is_crowded(seen))
    ready = is_fit and _is_trusted(skill, filter(None, steps), knowledge)
    return program if ready and _is_supplied(filter(None, steps), situation) else None


def _call(skill: Skill, count: int) -> str | None:
    """A skill's `count` is changed only if it stood for the count of its goal."""
    parameters, arguments = optional_parameters(skill.source), dict(skill.arguments)
    defaults = {name: getattr(default, "value", None) for name, default in parameters}
    if (defaults | arguments).get("count") == skill.goal.count:
        arguments["count"] = count
    elif count > skill.goal.count:
        return None
    return replace(skill, arguments=arguments).call


def _is_trusted(skill: Skill, steps: Iterable[Skill], knowledge: Knowledge) -> bool:
    """It has worked in other cases, and no step has failed since it last worked."""
    own = knowledge.capabilities.get(skill.goal.key)
    if own is None or own.evidence.streak:
        return False
    proven_in_use = skill.unrehearsed and own.evidence.passes >= PASSES_TO_PROMOTE
    others = filter(None, (knowledge.capabilities.get(step.goal.key) for step in steps))
    return (own.trusted or proven_in_use) and not any(step.evidence.streak for step in others)


def _is_supplied(steps: Iterable[Skill], situation: Situation) -> bool:
    """Whether each input of each step is held, or is of a kind that some step gives."""
    facts, held = situation.knowledge.facts.entries, situation.observation.inventory
    keys = [key for step in steps for key in deeds_in(step.source)]
    deeds = [facts[key] for key in keys if key in facts]
    if any(deed.refuted for deed in deeds):
        return False
    if len(deeds) < len(keys) or not all(deed.works for deed in deeds):
        return True  # a step may give anything, and the Bot checks each one as it comes
    given = {words(name)[-1] for deed in deeds for name in deed.gained}
    for need in (need for deed in deeds for need in deed.needs if need.role == "input"):
        kinds = {words(name)[-1] for name in need.names}
        stock = sum(count for name, count in held.items() if words(name)[-1] in kinds)
        if stock < need.count and kinds.isdisjoint(given):
            return False
    return True
