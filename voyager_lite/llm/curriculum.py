"""A model, or a person, as the curriculum."""

import re
from dataclasses import dataclass, replace

from voyager_lite.errors import BadInput
from voyager_lite.llm import context, inventory, memory
from voyager_lite.llm.models import Models
from voyager_lite.llm.replies import Unusable, clipped, labelled, said
from voyager_lite.memory import Facts, backoff
from voyager_lite.parsing import names
from voyager_lite.parsing.goals import parse_goal
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Goal, Task
from voyager_lite.roles import Knowledge, Situation

#: A reply with no usable task is retried once. A second unusable reply costs an iteration.
TRIES = 2
MOST_DONE, MOST_TASKS = 8, 12
#: The warm-up: how many tasks must have passed before each part of the prompt is shown.
SEEN_FROM, QUESTIONS_FROM = 2, 5
FIRST_LEADS, MORE_LEADS_A_TASK = 20, 5

#: A task with a count, and then a remark in brackets, after a dash or in a sentence of its own.
_REMARKED = re.compile(
    r"(\w+ \d+ [\w ]+?)[*`]*(?: \(| ?[\N{EN DASH}\N{EM DASH}]| - |\. |,? reason:)", re.I
)


@dataclass(frozen=True)
class ModelCurriculum:
    models: Models
    without: tuple[str, ...] = ()
    #: Items to work toward first.
    pursued: tuple[str, ...] = ()
    #: Used only to parse the model's tasks. It never enters a prompt.
    vocabulary: Vocabulary | None = None

    def propose(self, situation: Situation) -> Task:
        values, complaint = self.view(situation), ""
        for _ in range(TRIES):
            reply = self.models.ask("curriculum", "curriculum", **values, complaint=complaint)
            try:
                return self._task(said(reply), situation)
            except Unusable as fault:
                complaint = str(fault)
        return no_task(complaint)

    def view(self, situation: Situation) -> dict[str, object]:
        """The values for the template: more of them as more tasks have passed."""
        knowledge, with_facts = situation.knowledge, "facts" not in self.without
        latest = sorted(knowledge.tasks.values(), key=lambda task: -task.last)
        done = [task.goal.key for task in latest if not task.streak]
        failed = [
            f"{task.goal.key} (resting)" if self._rests(task.goal, situation) else task.goal.key
            for task in latest
            if task.streak
        ]
        stuck = context.obstacles(knowledge.facts) if with_facts else []
        facts = context.fact_lines(stuck, knowledge.facts, situation.observation.inventory)
        most_leads = min(context.MOST_LEADS, FIRST_LEADS + MORE_LEADS_A_TASK * len(done))
        return {
            **memory.hot(knowledge),
            "state": inventory.state(situation.observation, " ".join(facts)),
            "held": len(situation.observation.hints),
            "leads": context.leads(situation, most_leads),
            "seen": context.untouched(situation, with_facts) if len(done) >= SEEN_FROM else [],
            "facts": facts,
            "done": done[:MOST_DONE],
            "failed": failed[:MOST_TASKS],
            "pursued": context.capped(self.pursued, MOST_TASKS),
            "questions": len(done) >= QUESTIONS_FROM,
        }

    def _task(self, text: str, situation: Situation) -> Task:
        # A person, or a small model, answers with the bare task.
        lines = labelled(text, "task") or [line for line in [text.strip()] if "\n" not in line]
        goal = goal_in(lines[-1], situation.knowledge, self.vocabulary) if lines else None
        if goal is None or (goal.verb == "other" and not labelled(text, "task")):
            raise Unusable('it had no line of the form "Task: VERB COUNT NAME"')
        if self._rests(goal, situation):
            raise Unusable(f'"{goal.key}" failed lately and is resting; choose something else')
        answers = zip(labelled(text, "question"), labelled(text, "answer"), strict=False)
        notes = " ".join(f"{question} {answer}" for question, answer in answers)
        return Task(goal, clipped(" ".join(labelled(text, "reason")), 300), clipped(notes, 500))

    def _rests(self, goal: Goal, situation: Situation) -> bool:
        record = situation.knowledge.tasks.get(goal.key)
        if record is None or "resting" in self.without:
            return False
        return situation.iteration <= record.last + backoff.MODEL.rest(record.streak)


def no_task(why: str) -> Task:
    return Task(Goal("other", "(no task)"), fault=f"the curriculum gave no task: {why}")


def goal_in(line: str, knowledge: Knowledge, vocabulary: Vocabulary | None = None) -> Goal:
    """Parse a model's line as a goal, or else return a free-text goal with the verb "other".

    The line is parsed like a user's goal. But the agent sees the goal, so the wording must not
    reveal a name or recipe that the agent has not discovered. Such names go only in `any_of`, which
    the critic uses.
    """
    remarked = _REMARKED.match(line)
    task, facts = remarked[1] if remarked else line, knowledge.facts
    typed = _as_typed(task, knowledge)
    try:
        meant = vocabulary.read(task) if vocabulary else None
    except BadInput:
        meant = None
    if meant is None:
        return typed or Goal("other", clipped(" ".join(line.lower().split()).rstrip("."), 120))
    typed = typed or parse_goal(task, default="get") or meant
    if typed.verb == "smelt" and not _is_known_product(meant.name, typed.name, facts):
        return replace(typed, any_of=meant.names)
    item = meant.item if meant.item in facts.heard() else typed.item
    if meant.verb == "sleep" or meant.name == typed.name or facts.heard() & {*meant.names}:
        return replace(meant, item=item)
    return replace(meant, name=typed.name, item=item, any_of=meant.names)


def _as_typed(line: str, knowledge: Knowledge) -> Goal | None:
    """Parse a goal, matching only names that the agent has encountered or asked for."""
    heard = knowledge.facts.heard()
    asked = {task.goal.name for task in knowledge.tasks.values()} - {""}

    def spelled(name: str) -> str:
        return name and (names.match(name, heard) or names.match(name, asked) or name)

    goal = parse_goal(line)
    if goal is None and (bare := parse_goal(line, default="get")):
        is_name = spelled(bare.name) in heard | asked or len(names.words(bare.name)) <= 2
        goal = bare if is_name else None
    if goal is None or goal.verb == "build":  # a building cannot be checked without a blueprint
        return None
    if len(names.words(goal.name)) > 3 and spelled(goal.name) not in heard:
        return None
    goal = replace(goal, name=spelled(goal.name), item=spelled(goal.item))
    thing = knowledge.facts.things.get(goal.name)
    if goal.verb == "mine" and thing and not thing.kind:  # the name is a dropped item, not a block
        return replace(goal, verb="get")
    return goal


def _is_known_product(product: str, typed: str, facts: Facts) -> bool:
    """Whether the task named the product itself, or play has shown what smelts into it."""
    recipe = facts.about("smelt", product)
    return bool(names.match(typed, [product]) or recipe.clues or recipe.inputs)
