"""A model, or a person, as the critic. The world's state decides wherever it can."""

import re
from dataclasses import dataclass, replace

from voyager_lite.llm import context, inventory
from voyager_lite.llm.models import Models
from voyager_lite.llm.replies import Unusable, clipped, labelled, said
from voyager_lite.records import Outcome, Task, Verdict
from voyager_lite.roles import Critic, Situation

MOST_CHANGES = 30
#: Failures whose message does not say what to do differently, so the model is asked to explain.
_OBSCURE = ("died", "out_of_ticks", "unreachable")
#: "Success" and "pass" can also begin a negative sentence, so they count only on their own.
_YES = re.compile(r"\W*(?:(?:yes|y|true)\b(?! or no)|(?:success|pass|passed)\W*$)", re.I)


@dataclass(frozen=True)
class ModelCritic:
    models: Models
    #: The critic that checks state.
    check: Critic
    without: tuple[str, ...] = ()
    #: Whether to ask the model to explain a failure. The gate turns this off to save the cost.
    explains: bool = True

    def judge(self, task: Task, outcome: Outcome, situation: Situation) -> Verdict:
        checked = self.check.judge(task, outcome, situation)
        checkable, failure = task.goal.verb != "other", outcome.failure
        if "state_check" in self.without:
            verdict = self._ask(task, outcome, shortfall="")
            return replace(verdict, by_state=checked.passed if checkable else None)
        if not checkable and not any(event.verb == "die" for event in outcome.events):
            if not outcome.ticks:
                return Verdict(False, "The program took no action.")
            return self._ask(task, outcome, shortfall="")
        if checked.passed or not self.explains or (failure and failure.kind not in _OBSCURE):
            return checked
        advice = self._ask(task, outcome, shortfall=checked.critique).critique
        return Verdict(False, f"{checked.critique} {advice}".strip(), remark=advice)

    def _ask(self, task: Task, outcome: Outcome, shortfall: str) -> Verdict:
        before, after = outcome.before.inventory, outcome.after.inventory
        changes = {name: after.get(name, 0) - before.get(name, 0) for name in before | after}
        goal_first = sorted(changes, key=lambda name: name not in task.goal.key)
        changed = [f"{changes[name]:+} {name}" for name in goal_first if changes[name]]
        reply = self.models.ask(
            "critic",
            "critic",
            task=task,
            state=inventory.state(outcome.after, " ".join([task.goal.key, *changed])),
            changes=context.capped(changed, MOST_CHANGES),
            ticks=outcome.ticks,
            feedback=context.feedback(outcome, self.without),
            error=context.error(outcome, self.without),
            shortfall=clipped(shortfall, context.LONGEST_LINE),
        )
        try:
            text = said(reply).strip()
        except Unusable as fault:
            return Verdict(False, "" if shortfall else f"The critic gave no verdict: {fault}.")
        passed = bool(_YES.match((labelled(text, "success") or [text])[-1]))
        told = " ".join(labelled(text, "critique") or text.split())
        critique = clipped(told, context.LONGEST_LINE)
        return Verdict(passed, critique, remark=critique if " " in critique else "")
