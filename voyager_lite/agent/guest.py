"""The loop with a guest in every role: a person, an MCP client, or an `agent` plug-in."""

from dataclasses import dataclass

from voyager_lite.agent.critic import StateCritic
from voyager_lite.errors import BadInput
from voyager_lite.llm.curriculum import goal_in
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Attempt, Goal, Outcome, Program, Task, Verdict
from voyager_lite.roles import Situation, WholeAgent

#: The goal of a program that is only run, and not judged.
FREE = Goal("other", "free play")
#: The loop runs what the guest gives it, once, and sets no task or program of its own.
GUEST_SETTINGS = {"rounds": 1, "light_loop": False, "agenda": False}


@dataclass
class Guest:
    """Curriculum, coder and critic of one attempt. Set `task` and `program`, then run the loop."""

    name: str
    task: Task | None = None
    program: Program | None = None

    def propose(self, situation: Situation) -> Task | None:
        task, self.task = self.task, None
        return task

    def write(self, task: Task, situation: Situation) -> Program | None:
        return self.program

    def distil(self, attempt: Attempt, situation: Situation) -> list[tuple[Goal, Program]]:
        return [] if attempt.task.goal == FREE else [(attempt.task.goal, attempt.program)]

    def judge(self, task: Task, outcome: Outcome, situation: Situation) -> Verdict:
        if task.goal == FREE:
            return Verdict(outcome.failure is None)
        return StateCritic().judge(task, outcome, situation)


class AgentGuest(Guest):
    """Asks an `agent` plug-in for each task and program. As the memory, it passes on the result."""

    def __init__(self, name: str, agent: WholeAgent, vocabulary: Vocabulary) -> None:
        super().__init__(name)
        self._agent, self._vocabulary = agent, vocabulary

    def propose(self, situation: Situation) -> Task | None:
        match self._agent.act(situation):
            case None:
                return None
            case (Goal() | str() | None as goal, Program() as program):
                if goal and isinstance(goal, str):
                    goal = goal_in(goal, situation.knowledge, self._vocabulary)
                self.program = program
                return Task(goal if isinstance(goal, Goal) else FREE)
            case other:
                raise BadInput(f"the agent returned {other!r:.80}, not a goal and a Program")

    def observe(self, attempt: Attempt, situation: Situation) -> None:
        self._agent.observe(attempt, situation)

    def recall(self, task: Task, situation: Situation) -> list[str]:
        return []
