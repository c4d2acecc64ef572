"""What the agent keeps from an attempt: facts, skills, lessons and the record of its task."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from voyager_lite.agent.answers import checked
from voyager_lite.curriculum import agenda
from voyager_lite.lifecycle.candidates import candidates
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.lifecycle.standing import mark_stale, place
from voyager_lite.memory import Capability, Fact, Lesson, lessons
from voyager_lite.memory.ladder import TRANSIENT, cause_of
from voyager_lite.records import Attempt, Goal, Origin, Program, TaskRecord
from voyager_lite.roles import Coder, Knowledge, Situation
from voyager_lite.settings import HUMAN, Settings
from voyager_lite.skills_lib import make_skill
from voyager_lite.skills_lib.scan import suspicious
from voyager_lite.skills_lib.trace import blamed
from voyager_lite.store import Ruling


@dataclass(frozen=True)
class Curator:
    settings: Settings
    gate: Gate
    coder: Coder

    def learn_facts(self, attempt: Attempt, situation: Situation) -> None:
        """Take in facts and evidence, and set aside the skills that rest on refuted facts."""
        knowledge, outcome = situation.knowledge, attempt.outcome
        facts, events = knowledge.facts, outcome.events
        if self._saw_a_sign(situation):  # a name that the world lacks may be the sign's words
            events = tuple(event for event in events if event.refusal != "unknown_name")
        if "feedback" in self.settings.without:
            events = tuple(event for event in events if not event.refusal)
        believed = [facts.about(e.verb, e.name, e.item) for e in events if e.refusal]
        facts.absorb(outcome.after, events, attempt.iteration)
        knowledge.library.record_calls(outcome.calls)
        if not attempt.task.fault:
            _add_evidence(attempt, knowledge)
        if self.settings.freshness:
            refuted = [f.key for f in believed if _contradicted(f, facts.entries.get(f.key, f))]
            mark_stale(refuted, knowledge)

    def add_skills(self, attempt: Attempt, situation: Situation) -> tuple[Ruling, ...]:
        """Add the skills of a passed attempt to the library, if they also pass at the gate."""
        if not self.settings.skills or (attempt.outcome.failure and not self.gate.rehearses):
            return ()
        drafts = (
            (checked(goal, Goal, "coder"), checked(program, Program, "coder"))
            for goal, program in self.coder.distil(attempt, situation)
        )
        origin = Origin(self.coder.name, attempt.iteration)
        knowledge, rulings = situation.knowledge, []
        # In a job, a feature passes only by a skill that the gate has passed.
        can_wait = self.settings.rehearse == "on_demand" and not self.settings.is_a_job
        for skill in candidates(attempt, drafts, knowledge, origin):
            hold = self._why_hold(skill.source, attempt, situation)
            if can_wait and not hold and not knowledge.library.get(skill.name):
                place(skill, knowledge, "untried", "no task has needed it yet")
            else:
                rulings.append(self.gate.admit(skill, situation, hold))
        return tuple(rulings)

    def add_practised(self, attempt: Attempt, situation: Situation) -> tuple[Ruling, ...]:
        """Add what passed in practice, however the attempt went. Practice has been its gate."""
        origin, rulings = Origin(self.coder.name, attempt.iteration), []
        for source in attempt.program.practised if self.settings.skills else ():
            skill = make_skill(Program(source), Goal("other"), origin)
            skill = replace(skill, goal=Goal("other", skill.name))
            hold = self._why_hold(source, attempt, situation)
            place(skill, situation.knowledge, "pending" if hold else "active", hold)
            reason = "it passed in practice" + (f", but {hold}" if hold else "")
            rulings.append(Ruling(skill.name, True, reason))
        return tuple(rulings)

    def learn_lessons(
        self, attempt: Attempt, rulings: Sequence[Ruling], knowledge: Knowledge
    ) -> None:
        """Keep what an attempt teaches about its kind of task."""
        if not self.settings.lessons:
            return
        transfers = any(ruling.kept and ruling.rehearsals for ruling in rulings)
        if lesson := lessons.learned_from(attempt, transfers):
            self._keep(lesson, knowledge)
        if attempt.verdict.passed:
            lessons.credit(attempt, knowledge.lessons)
        elif self.settings.critic == HUMAN and attempt.verdict.remark:
            said = lessons.correction(attempt.verdict.remark, knowledge.lessons, attempt.iteration)
            lessons.keep(said, knowledge.lessons)

    def end_task(self, last: Attempt, rulings: Iterable[Ruling], knowledge: Knowledge) -> None:
        goal = last.task.goal
        record = knowledge.tasks.get(goal.key, TaskRecord(goal))
        knowledge.tasks[goal.key] = record.after(last)
        if self.settings.agenda:
            failed_transfer = any(not ruling.kept for ruling in rulings)
            agenda.review(goal, failed_transfer, knowledge)

    def _keep(self, lesson: Lesson, knowledge: Knowledge) -> None:
        if self.settings.promotion == HUMAN:
            lesson = replace(lesson, standing="pending")
        lessons.keep(lesson, knowledge.lessons)

    def _why_hold(self, source: str, attempt: Attempt, situation: Situation) -> str:
        """Why a person must see a new skill first, if one must."""
        if self._saw_a_sign(replace(situation, observation=attempt.outcome.before)):
            return "it was written with a sign in view"
        if suspicious(source):
            return "the scan found what looks like a planted instruction"
        return "new entries wait for review" if self.settings.promotion == HUMAN else ""

    def _saw_a_sign(self, situation: Situation) -> bool:
        views = (situation.observation, *(each.outcome.before for each in situation.rounds))
        return getattr(self.coder, "reads_signs", True) and any(view.signs for view in views)


def _add_evidence(attempt: Attempt, knowledge: Knowledge) -> None:
    """For the task's goal, and for the skills that carried it or let it down."""
    goal, outcome, now = attempt.task.goal, attempt.outcome, attempt.iteration
    cause, skills = cause_of(outcome), knowledge.library.named
    unlucky = cause in (*TRANSIENT, "died")
    if attempt.verdict.passed:
        helpers = [] if outcome.failure else [skills.get(name) for _, name, _ in outcome.calls]
    else:
        # Whichever skill is running when the ticks end is no more to blame than the others.
        helpers = [] if unlucky or cause == "out_of_ticks" else [blamed(outcome, knowledge.library)]
    for key, each in ({s.goal.key: s.goal for s in helpers if s} | {goal.key: goal}).items():
        old = knowledge.capabilities.get(key) or Capability(each)
        if attempt.verdict.passed:
            evidence = old.evidence.passed(now, f"count={goal.count}" if each is goal else "")
        else:
            evidence = old.evidence.failed(now, cause, at_fault=not unlucky)
        knowledge.capabilities[key] = replace(old, evidence=evidence)


def _contradicted(old: Fact, new: Fact) -> bool:
    """Whether a deed that had worked is now known not to, or to take something more."""
    surprises = (
        need
        for need in new.needs
        if need.role != "target"
        and not any(
            need.role == known.role and need.count <= known.count and {*need.names} & {*known.names}
            for known in old.needs
        )
    )
    return old.works and (new.refuted or any(surprises))
