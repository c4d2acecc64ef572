"""The language-model Initializer: it turns a free-text brief into goals and first steps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from voyager_lite.errors import BadInput
from voyager_lite.llm.curriculum import ModelCurriculum, goal_in
from voyager_lite.llm.replies import Unusable, labelled, said
from voyager_lite.memory import beliefs_of
from voyager_lite.parsing.briefs import Brief, brief_of
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Goal
from voyager_lite.roles import Situation

TRIES = 3
MOST_STEPS = 5


@dataclass(frozen=True)
class ModelInitializer:
    curriculum: ModelCurriculum
    #: Used to validate the goals that the model derives from the brief. It never enters a prompt.
    vocabulary: Vocabulary

    def plan(self, brief: Brief, situation: Situation) -> tuple[Brief, Sequence[Goal]]:
        """The brief with its goals filled in, and some subgoals. Goals the user listed are kept."""
        values, complaint, cause = self.curriculum.view(situation), "", ""
        for number in range(1, TRIES + 1):
            reply = self.curriculum.models.ask(
                "curriculum", "initializer", **values, brief=brief, complaint=complaint, turn=number
            )
            try:
                text = said(reply)
                goals = brief.goals or self._goals(text)
                return replace(brief, goals=tuple(goals)), self._steps(text, goals, situation)
            except Unusable as fault:
                complaint, cause = str(fault), str(fault.__cause__ or fault)
        if brief.goals:
            return brief, ()
        raise BadInput(f"the model made no goals of the brief ({cause}). Start again with a list.")

    def _goals(self, text: str) -> list[Goal]:
        """Parse every goal or raise `Unusable`: dropping a goal would let the job end early."""
        goals: list[Goal] = []
        for line in labelled(text, "goal"):
            try:
                goals += brief_of([line], self.vocabulary).goals
            except BadInput as error:
                raise Unusable(f'"{line[:80]}" is no goal in this world') from error
        if not goals:
            raise Unusable('it had no line of the form "Goal: VERB COUNT NAME"')
        return goals

    def _steps(self, text: str, goals: Sequence[Goal], situation: Situation) -> list[Goal]:
        """The suggested subgoals that the agent has heard of. Others might block the job."""
        knowledge, asked = situation.knowledge, {name for goal in goals for name in goal.names}
        heard = {fact.goal().key for fact in knowledge.facts.entries.values() if not fact.refuted}
        lines = labelled(text, "step")[:MOST_STEPS]
        steps = (goal_in(line, knowledge, self.vocabulary) for line in lines)
        known = map(beliefs_of(knowledge.facts).narrowed, steps)
        return [replace(s, count=1) for s in known if s.key in heard and s.name not in asked]
