"""A model as the coder, and as the describer of the skills that it writes."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace

from voyager_lite.llm.dialogue import LONGEST_DESCRIPTION, LONGEST_SOURCE, Dialogue, Requests
from voyager_lite.llm.models import Models
from voyager_lite.llm.replies import Unusable, clipped, said
from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.records import Attempt, Goal, Program, Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import find_entry


@dataclass
class ModelCoder:
    name: str
    models: Models
    dialogue: Dialogue

    def write(self, task: Task, situation: Situation) -> Program | None:
        """Ask until a reply has a program to play. Before that, it may look up and practise."""
        answer: Program | Requests | None = Requests()
        while isinstance(answer, Requests):
            reply = self.models.ask("coder", "coder", **self.dialogue.view(task, situation, answer))
            answer = self.dialogue.read(reply, task, situation, answer)
        return answer

    def distil(self, attempt: Attempt, situation: Situation) -> Iterator[tuple[Goal, Program]]:
        """Offer the program unchanged as a skill. The describer writes a docstring if needed."""
        program, goal = attempt.program, attempt.task.goal
        acted = any(event.verb != "say" and not event.refusal for event in attempt.outcome.events)
        if not acted and "state_check" not in self.dialogue.without:
            return  # the goal was met already, and the program had no part in that
        if entry := find_entry(program.source):
            if "docstrings" in self.dialogue.without or not ast.get_docstring(entry):
                program = replace(program, source=self._described(program.source, goal))
            yield goal, program

    def _described(self, source: str, goal: Goal) -> str:
        """The source, with the describer's sentence as the entry function's docstring."""
        shown = clipped(source, LONGEST_SOURCE)
        reply = self.models.ask("describer", "describer", goal=goal, source=shown)
        try:
            sentence = clipped(" ".join(said(reply).split()), LONGEST_DESCRIPTION)
        except Unusable:
            return source
        tree = parse(source)
        entry = entry_of(tree)
        code = entry.body if ast.get_docstring(entry) is None else entry.body[1:]
        entry.body = [ast.Expr(ast.Constant(sentence)), *code]
        return ast.unparse(tree) + "\n"
