"""A memory in the manner of Reflexion: after a failure, a model writes a note for next time.

voyager-lite learn --model NAME --plugin memory=examples/memory.py:Reflections
"""

PROMPT = """Task: {goal}
Program:
{source}
It failed: {critique}
In one sentence, say what to do differently next time."""


class Reflections:
    metered = True  # it calls no model but situation.model, so the run's tokens are known

    def __init__(self, keep=3):
        self.keep = keep

    def observe(self, attempt, situation):
        if attempt.verdict.passed:
            return
        goal, critique = attempt.task.goal, attempt.verdict.critique
        prompt = PROMPT.format(goal=goal, source=attempt.program.source[:2000], critique=critique)
        note = " ".join(situation.model.ask(prompt).split())[:300]
        # The state is committed with the iteration, so a resumed run has the same notes.
        notes = situation.state.get(goal.key, [])
        situation.state[goal.key] = [*notes, note][-self.keep :]

    def recall(self, task, situation):
        return situation.state.get(task.goal.key, [])
