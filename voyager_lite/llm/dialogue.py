"""What the coder's prompt shows, and what its reply means.

No model is called here, so the loop, `Program-v0` and `dataset` can all use it.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from voyager_lite.llm import context, inventory, memory, practice
from voyager_lite.llm.code_extraction import program_in
from voyager_lite.llm.replies import Unusable, clipped, labelled, said
from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.records import Attempt, Goal, Program, Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Library, Skill, find_entry
from voyager_lite.skills_lib.scan import suspicious
from voyager_lite.skills_lib.trace import blamed
from voyager_lite.store import Journal, Reply

MOST_SHOWN = 3
LONGEST_SOURCE, LONGEST_DESCRIPTION = 2500, 200
#: Programs for challenges find their own routes, and so are several times as long.
LONGEST_CHALLENGE_SOURCE = 12_000


@dataclass(frozen=True)
class Requests:
    """What the model has asked for in this round, before giving the program to play."""

    #: The text after "Show:" and after "Search:".
    show: str = ""
    search: str = ""
    practised: tuple[practice.Result, ...] = ()


@dataclass(frozen=True)
class Dialogue:
    without: tuple[str, ...] = ()
    #: Where to look up the gate's rulings and, with `history`, earlier attempts.
    journal: Journal | None = None
    history: bool = True

    def view(self, task: Task, situation: Situation, so_far: Requests) -> dict[str, object]:
        """The values for the coder's template."""
        show, search, practised = so_far.show, so_far.search, so_far.practised
        knowledge, observation = situation.knowledge, situation.observation
        if "facts" in self.without:
            related, facts = [], context.hints_about(task.goal, observation)
        else:
            related = context.facts_toward(task, knowledge.facts, observation.inventory)
            facts = context.fact_lines(related, knowledge.facts, observation.inventory)
        # Once the model has practised, that takes the place of the last round in its prompt.
        last = situation.rounds[-1] if situation.rounds and not practised else None
        feedback = context.feedback(last.outcome, self.without) if last else []
        skills = [each for each in situation.skills or () if not suspicious(each.description)]
        in_full = skills if "summaries" in self.without else _blamed(last, knowledge.library)
        asked = re.findall(r"\w+", show)[:MOST_SHOWN]
        wanted = filter(None, map(knowledge.library.named.get, asked))
        in_full = [*in_full, *(skill for skill in wanted if skill not in in_full)]
        program = _last_source(situation, practised).strip()
        error = context.error(last.outcome, self.without) if last else ""
        about = [task.goal.key, task.reason, task.context, *facts, program, *feedback, error]
        # List the things seen if the coder knows no way to its goal, or if its last attempt failed.
        is_searching = last or not any(task.goal.name in (f.name, *f.gained) for f in related)
        began, query = situation.iteration - len(situation.rounds), search or task.goal.name
        history = self.journal if self.history else None
        is_challenge = task.goal.verb == "pass"
        longest = LONGEST_CHALLENGE_SOURCE if is_challenge else LONGEST_SOURCE
        return {
            **memory.hot(knowledge),
            **practice.view(practised, self.without),
            "practices_left": practice.left(task, situation, practised),
            "later_rooms": [str(start) for start in practice.later_rooms(task, situation)],
            "lessons": memory.warm(task.goal, knowledge, asked),
            "earlier": memory.cold(query, history, began, knowledge) if history else [],
            "attempts_in_all": began - 1,
            "not_kept": memory.not_kept(self.journal, began, self.without) if self.journal else [],
            "memories": situation.memories,
            "signs": memory.signs(observation),
            "may_ask": history and began > 1 and not (show or search),
            "task": task,
            "state": inventory.state(observation, " ".join(about)),
            "facts": facts,
            # With an open goal, as in the baselines, the coder chooses what to make.
            "leads": context.leads(situation) if task.goal.verb == "other" else [],
            "seen": context.untouched(situation, "facts" not in self.without)
            if is_searching and not is_challenge
            else [],
            "skills_in_all": len(knowledge.library.named),
            "skills": [_summary(skill) for skill in skills if skill not in in_full],
            "sources": [clipped(skill.source.strip(), longest) for skill in in_full],
            "round": len(situation.rounds) + 1,
            "fault": last.program.fault if last else "",
            "program": clipped(program, longest),
            "feedback": feedback,
            "error": error,
            "critique": _critique(last) if last else "",
            # The next round has a new layout, so `state` does not show where this one ended.
            "ending": str(last.outcome.after) if last and is_challenge else "",
        }

    def read(
        self, reply: Reply, task: Task, situation: Situation, so_far: Requests
    ) -> Program | Requests | None:
        """The program to play, or the requests for the next prompt to answer. None gives up."""
        practised = so_far.practised
        try:
            show, search = (_instead_of_code(reply, label) for label in ("show", "search"))
            if (show or search) and not (so_far.show or so_far.search):
                return replace(so_far, show=show, search=search)
            may_give_up = situation.rounds and "giving_up" not in self.without
            if may_give_up and _instead_of_code(reply, "give up"):
                return None
            result = self._practise(reply, task, situation, practised)
            if result and not result.is_ready:
                return replace(so_far, practised=(*practised, result))
            shown = _last_source(situation, practised) if practised or result else ""
            return self._program_in(reply, task.goal, shown)
        except Unusable as fault:
            return Program("", fault=str(fault))

    def _practise(
        self, reply: Reply, task: Task, situation: Situation, practised: Sequence[practice.Result]
    ) -> practice.Result | None:
        """Run the practice that a reply asks for. None if it asks for none, or has none left."""
        if not practice.left(task, situation, practised):
            return None
        try:
            program = self._program_in(reply, task.goal, _last_source(situation, practised))
        except Unusable as fault:  # the request may name a skill, which needs no program
            program = Program("", fault=str(fault))
        request = practice.request_in(said(reply), program.source, situation.knowledge.library)
        return practice.run(request, program, task, situation) if request else None

    def _program_in(self, reply: Reply, goal: Goal, shown: str) -> Program:
        """The reply's program. A reply with no code stands for the one `shown`, if there is one."""
        if shown and not reply.cut_off and not re.search(r"```|\bdef \w+\(", said(reply)):
            return self._program(shown, goal)
        return self._program(program_in(reply, _function_name(goal)), goal)

    def _program(self, source: str, goal: Goal) -> Program:
        entry = find_entry(source)
        if entry is None:
            return Program(source)  # the sandbox will report the syntax error and its line
        extra = [argument.arg for argument in (entry.args.posonlyargs + entry.args.args)[1:]]
        if extra and "parameters" in self.without:
            return Program(source, fault=f"{entry.name} must take `bot` and nothing else")
        required = extra[: len(extra) - len(entry.args.defaults)]
        return Program(source, {"count": goal.count} if "count" in required else {})


def _instead_of_code(reply: Reply, label: str) -> str:
    """The text after `label:` in a reply, or "" if the reply contains a program."""
    text = said(reply)
    return "" if re.search(r"\bdef \w+\(", text) else " ".join(labelled(text, label))


def _last_source(situation: Situation, practised: Sequence[practice.Result]) -> str:
    """The program that was practised last in this round, or else that of the last round."""
    of_last_round = situation.rounds[-1].program.source if situation.rounds else ""
    return next((result.source for result in reversed(practised) if result.source), of_last_round)


def _function_name(goal: Goal) -> str:
    return "_".join([goal.verb, *re.findall("[a-z0-9]+", goal.name)])[:60]


def _summary(skill: Skill) -> str:
    signature = clipped(ast.unparse(entry_of(parse(skill.source)).args), LONGEST_DESCRIPTION)
    # A helper has no goal to say what it is for, so it must also tell what it takes and returns.
    longest = 2 * LONGEST_DESCRIPTION if skill.is_helper else LONGEST_DESCRIPTION
    return f"{skill.name}({signature}): {clipped(skill.description, longest)}"


def _blamed(last: Attempt | None, library: Library) -> list[Skill]:
    """The skill that made the last round fail, whose source is shown so that it can be fixed."""
    skill = blamed(last.outcome, library) if last else None
    entry = find_entry(last.program.source) if last else None
    return [skill] if skill and not (entry and entry.name == skill.name) else []


def _critique(last: Attempt) -> str:
    """The last critique, without the error message, which the prompt already shows."""
    critique, failure = last.verdict.critique, last.outcome.failure
    if failure and failure.message:
        critique = critique.replace(f": {failure.message}", ".")
    return clipped(critique, 2 * context.LONGEST_LINE)
