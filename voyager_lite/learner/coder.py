"""The built-in coder. It knows no item: all that it writes comes from the facts."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from voyager_lite.learner.building import define_building, in_rows
from voyager_lite.learner.care import care
from voyager_lite.learner.challenges import ChallengeWriter
from voyager_lite.learner.structures import StructureWriter
from voyager_lite.learner.surveying import surveying
from voyager_lite.learner.writer import Writer, function_name, indented
from voyager_lite.memory import Beliefs, Fact, beliefs_of
from voyager_lite.memory.facts import MAKING
from voyager_lite.memory.survey import plan_survey
from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.records import Attempt, Goal, Program, Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Library, Skill

#: Rounds at one task that may end in death or run out of ticks before it is given up.
_MISHAPS = 2


@dataclass(frozen=True)
class Learner:
    name = "built-in"
    reads_signs = False
    #: Its skills restate what play has just confirmed, so rehearsing them seldom tells anything.
    writes_from_facts = True
    #: With this off, as in an ablation, it is not told why or where a program stopped.
    sees_errors: bool = True

    def write(self, task: Task, situation: Situation) -> Program | None:
        """One deed that may be new, after steps that have all worked before."""
        if task.goal.verb == "pass":
            return None if situation.rounds else self._through_rooms(task, situation)
        return self._for_deed(task, situation)

    def _through_rooms(self, task: Task, situation: Situation) -> Program | None:
        """Practise on the rooms of a challenge, or of a structure once it has been looked into."""
        name, knowledge, practice = task.goal.name, situation.knowledge, situation.practice
        if name in practice.challenges:
            return ChallengeWriter(name, situation).write()
        if not (knowledge.facts.about("pass", name).refusals and practice.rooms(name)):
            return self._for_deed(task, situation)
        rooms = ChallengeWriter(name, situation).write()
        program = None if rooms.fault else self._for_deed(task, situation, rooms.practised)
        return replace(program, practised=rooms.practised) if program else rooms

    def _for_deed(
        self, task: Task, situation: Situation, found: Collection[str] = ()
    ) -> Program | None:
        """`found` has the functions that practice has just found, which are not skills yet."""
        if not self.sees_errors:
            situation = replace(situation, rounds=tuple(map(_without_error, situation.rounds)))
        knowledge, inventory = situation.knowledge, situation.observation.inventory
        beliefs = beliefs_of(knowledge.facts)
        library, hidden = knowledge.library, set()
        if situation.skills is not None:  # a step whose skill was not recalled is written again
            library = Library({skill.name: skill for skill in situation.skills})
            hidden = knowledge.library.named.keys() - library.named.keys()
        goal, count = beliefs.narrowed(task.goal), task.goal.count
        if goal.verb == "hold":
            count -= task.goal.amount_in(inventory)
        if not situation.rounds and (skill := ready_made(task.goal, library)):
            return _calling(skill, count)
        fact = _deed_for(goal, beliefs)
        rewrite = _blamed(situation.rounds)
        writer = StructureWriter(knowledge.challenges, beliefs, library, rewrite, hidden)
        for source in found:
            writer.functions[entry_of(parse(source)).name] = (None, source.splitlines())
        if fact is None:
            return None if situation.rounds else _search_for_a_source(goal, situation, writer)
        if situation.rounds and _is_hopeless(fact, beliefs, situation.rounds):
            return None
        supplies = (name for need in beliefs.supplies(fact) for name in need.names)
        lines = care(situation.observation, writer, keep=(*supplies, *task.goal.names))
        if goal.verb == "place" and task.feature and not situation.rounds:
            goal = in_rows(goal)
        if goal.verb == "build":
            lines.append(f"{define_building(goal, writer)}(bot)")
        elif goal.verb in ("get", "hold") and goal.name in beliefs.plans:
            total = inventory.get(goal.name, 0) + count
            lines += writer.fetch((goal.name,), goal.name, str(total))
        else:
            call = writer.call(fact, str(goal.count))
            if not lines and list(writer.functions)[-1:] == [function_name(fact)]:
                return _unless_repeated(Program(writer.source(), {"count": goal.count}), situation)
            lines.append(call)
        writer.functions["main"] = (None, ["def main(bot):", *indented(lines)])
        return _unless_repeated(Program(writer.source()), situation)

    def distil(self, attempt: Attempt, situation: Situation) -> Iterator[tuple[Goal, Program]]:
        """The deed written out again from what it turned out to take; first, its unnamed steps."""
        beliefs, library = beliefs_of(situation.knowledge.facts), situation.knowledge.library
        if attempt.task.goal.verb == "build":
            writer = Writer(beliefs, library)
            define_building(attempt.task.goal, writer)
            yield attempt.task.goal, Program(writer.source())
        fact = _deed_for(beliefs.narrowed(attempt.task.goal), beliefs)
        if fact is None or not (fact.works or fact.verb == "reach"):
            return
        practised = situation.knowledge.challenges
        outline = StructureWriter(practised, beliefs, library)
        outline.call(fact)
        for step, _ in outline.functions.values():
            if step:
                writer = StructureWriter(practised, beliefs, library)
                writer.define(step)
                yield step.goal(), Program(writer.source(), {"count": 1})


def ready_made(goal: Goal, library: Library) -> Skill | None:
    """Somebody else's skill for a goal. The learner finds its own by their names, as steps."""
    for skill in filter(None, map(library.for_goal, goal.skill_keys)):
        verbs = MAKING if skill.goal.verb == "get" else (skill.goal.verb,)
        own = {function_name(Fact(verb, skill.goal.name, skill.goal.item)) for verb in verbs}
        is_own = skill.name in own and "count" in skill.arguments
        if not is_own and goal.verb not in ("build", "other"):
            return skill
    return None


def _calling(skill: Skill, count: int) -> Program:
    """A program that calls a skill, as it was verified, often enough to make up a count."""
    times = math.ceil(count / skill.goal.count)
    lines = [f"for _ in range({times}):", f"    {skill.call}"]
    return Program("\n".join(["def main(bot):", *indented(lines), ""]))


def _search_for_a_source(goal: Goal, situation: Situation, writer: Writer) -> Program | None:
    """A survey for an item that the world has said no recipe makes."""
    survey = plan_survey(goal.name, writer.beliefs) if goal.verb in ("get", "hold") else []
    if not survey:
        return None
    lines = care(situation.observation, writer, keep=goal.names)
    lines += surveying(goal.name, survey, writer)
    writer.functions["main"] = (None, ["def main(bot):", *indented(lines)])
    return Program(writer.source())


def _deed_for(goal: Goal, beliefs: Beliefs) -> Fact | None:
    if goal.verb in ("enter", "pass"):
        return beliefs.facts.entries.get(Goal("pass", goal.name).key)
    deeds = [] if goal.verb == "other" else beliefs.deeds_for(goal)
    return min(deeds, key=lambda fact: len(beliefs.blockers(fact)), default=None)


def _is_hopeless(fact: Fact, beliefs: Beliefs, rounds: tuple[Attempt, ...]) -> bool:
    kinds = [attempt.outcome.failure.kind for attempt in rounds if attempt.outcome.failure]
    mishaps = kinds.count("died") + kinds.count("out_of_ticks")
    # What was gathered for a recipe is kept, so a second try starts ahead. A search does not.
    fruitless = "out_of_ticks" in kinds and fact.verb not in MAKING
    is_a_question = fact.verb == "use" and not fact.name
    if fact.refuted or is_a_question or fruitless or beliefs.blockers(fact):
        return True
    return mishaps >= (1 if fact.verb == "reach" else _MISHAPS)


def _without_error(attempt: Attempt) -> Attempt:
    return replace(attempt, outcome=replace(attempt.outcome, failure=None))


def _blamed(rounds: tuple[Attempt, ...]) -> set[str]:
    """The functions that were running when a round failed. They are written afresh."""
    failures = (attempt.outcome.failure for attempt in rounds)
    return {name for failure in failures if failure for name, _, _ in failure.frames}


def _unless_repeated(program: Program, situation: Situation) -> Program | None:
    """Running again a program that got nowhere would change nothing."""
    last = situation.rounds[-1] if situation.rounds else None
    return None if last and last.program == program and last.outcome.ticks <= 1 else program
