"""What the agent keeps from an attempt: facts, skills, lessons and the record of its task."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from voyager_lite.agent.answers import checked
from voyager_lite.curriculum import agenda
from voyager_lite.lifecycle import helpers
from voyager_lite.lifecycle.candidates import candidates, with_own_name
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.lifecycle.standing import mark_stale, place
from voyager_lite.memory import Capability, Fact, Lesson, lessons
from voyager_lite.memory.ladder import TRANSIENT, cause_of
from voyager_lite.records import Attempt, Goal, Origin, Program, TaskRecord
from voyager_lite.roles import Coder, Knowledge, Situation
from voyager_lite.settings import HUMAN, Settings
from voyager_lite.skills_lib import Skill, make_skill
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

    def review_blamed(self, attempt: Attempt, situation: Situation) -> tuple[Ruling, ...]:
        """Rehearse the skill that made an attempt fail, if it has never been rehearsed."""
        if attempt.verdict.passed:
            return ()
        skill = _culprit(attempt, situation.knowledge)
        return (self.gate.review(skill, situation),) if skill and skill.unrehearsed else ()

    def add_skills(self, attempt: Attempt, situation: Situation) -> tuple[Ruling, ...]:
        """Add the skills of a passed attempt to the library, or say why not."""
        if not self.settings.skills or (attempt.outcome.failure and not self.gate.rehearses):
            return ()
        drafts = self._drafts(attempt, situation)
        origin = Origin(self.coder.name, attempt.iteration)
        rulings: list[Ruling] = []
        for candidate in candidates(attempt, drafts, situation.knowledge, origin):
            if isinstance(candidate, Skill):
                rulings += self._add(candidate, attempt, situation)
            elif self._keeps_helpers:  # a coder that writes freely is told of its duplicates
                rulings.append(candidate)
        return tuple(rulings)

    def _drafts(self, attempt: Attempt, situation: Situation) -> Iterator[tuple[Goal, Program]]:
        for given_goal, draft in self.coder.distil(attempt, situation):
            goal, program = checked(given_goal, Goal, "coder"), checked(draft, Program, "coder")
            if self._keeps_helpers or goal.verb == "pass":
                program = with_own_name(program, goal, situation.knowledge)
            yield goal, program

    def _add(self, skill: Skill, attempt: Attempt, situation: Situation) -> list[Ruling]:
        knowledge, hold = situation.knowledge, self._why_hold(skill.source, attempt, situation)
        if self._keeps_helpers and (parts := helpers.split(skill, knowledge)):
            return helpers.admit(parts, self.gate, situation, hold)
        if self._rehearsal == "on_demand" and not hold and not knowledge.library.get(skill.name):
            place(skill, knowledge, "untried", "no task has needed it yet")
            return []
        can_defer = self._rehearsal == "after_failure" and self.gate.rehearses and not hold
        if can_defer and _use_is_enough(skill, attempt, knowledge):
            place(replace(skill, unrehearsed=True), knowledge, "active")
            return [Ruling(skill.name, True, "its task passed; it is rehearsed if it fails")]
        return [self.gate.admit(skill, situation, hold)]

    @property
    def _rehearsal(self) -> str:
        """When a new skill meets the gate: the setting `rehearse`, as it applies to this run."""
        if self.settings.is_a_job:  # a feature passes only by a skill that the gate has passed
            return "at_once"
        if self.settings.rehearse == "auto":
            return "after_failure" if self._writes_from_facts else "at_once"
        return self.settings.rehearse

    @property
    def _keeps_helpers(self) -> bool:
        """A helper is verified only by its caller's rehearsals, which not every setting allows."""
        allowed = self.gate.rehearses and self.settings.rehearse in ("auto", "after_failure")
        return allowed and not self._writes_from_facts

    @property
    def _writes_from_facts(self) -> bool:
        return getattr(self.coder, "writes_from_facts", False)

    def add_practised(self, attempt: Attempt, situation: Situation) -> tuple[Ruling, ...]:
        """Add what passed in practice, however the attempt went. Practice has been its gate."""
        if not self.settings.skills:
            return ()
        origin, rulings = Origin(self.coder.name, attempt.iteration), []
        for source in attempt.program.practised:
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
        kept = {ruling.skill: ruling for ruling in rulings if ruling.kept}
        in_use = filter(None, map(knowledge.library.named.get, kept))
        transfers = any(r.rehearsals for r in kept.values()) or any(s.unrehearsed for s in in_use)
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
            failed_transfer = any(ruling.refused for ruling in rulings)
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


def _use_is_enough(skill: Skill, attempt: Attempt, knowledge: Knowledge) -> bool:
    """Whether a skill may enter the library with no evidence but that its task passed."""
    old, set_aside = knowledge.library.get(skill.name), knowledge.reserve.get(skill.name)
    if set_aside and set_aside.standing == "refused":
        return False  # its last version passed a task too, and then failed the gate
    if old and (old.pinned or not old.unrehearsed):
        return False  # a verified skill gives way only to another verified one
    # One layout of a challenge says little about the next, and state cannot check prose later.
    return not attempt.outcome.failure and skill.goal.verb not in ("pass", "other")


def _culprit(attempt: Attempt, knowledge: Knowledge) -> Skill | None:
    """The skill that is at fault for a failed attempt, unless the cause was bad luck."""
    # Whichever skill is running when the ticks end is no more to blame than the others.
    is_unlucky = cause_of(attempt.outcome) in (*TRANSIENT, "died", "out_of_ticks")
    return None if is_unlucky else blamed(attempt.outcome, knowledge.library)


def _add_evidence(attempt: Attempt, knowledge: Knowledge) -> None:
    """For the task's goal, and for the skills that carried it or let it down."""
    goal, outcome, now = attempt.task.goal, attempt.outcome, attempt.iteration
    cause, skills = cause_of(outcome), knowledge.library.named
    unlucky = cause in (*TRANSIENT, "died")
    if attempt.verdict.passed:
        used = [] if outcome.failure else [skills.get(name) for _, name, _ in outcome.calls]
    else:
        used = [_culprit(attempt, knowledge)]
    for key, each in ({s.goal.key: s.goal for s in used if s} | {goal.key: goal}).items():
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
