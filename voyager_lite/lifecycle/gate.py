"""The gate: it verifies a skill by running it again in fresh worlds."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from voyager_lite.environment import Challenges, Environment
from voyager_lite.errors import BadInput
from voyager_lite.lifecycle.standing import place, retire
from voyager_lite.memory import Capability
from voyager_lite.records import Failure, Outcome, Task, layer_number
from voyager_lite.roles import Critic, Situation
from voyager_lite.skills_lib import Skill
from voyager_lite.store import Rehearsal, Ruling

WORLDS, PASSES_NEEDED = 3, 2
#: Of a changed skill's direct callers, only this many, the newest, are rehearsed.
MAX_CALLERS = 3


@dataclass(frozen=True)
class _Trial:
    """One skill's rehearsals, and the skills that it called in them."""

    rehearsals: tuple[Rehearsal, ...] = ()
    calls: frozenset[str] = frozenset()

    @property
    def failures(self) -> list[Failure]:
        return [rehearsal.failure for rehearsal in self.rehearsals if rehearsal.failure]

    @property
    def passed(self) -> bool:
        return len(self.rehearsals) - len(self.failures) >= PASSES_NEEDED

    @property
    def failed(self) -> bool:
        return len(self.failures) > WORLDS - PASSES_NEEDED


@dataclass(frozen=True)
class Gate:
    environment: Environment
    critic: Critic
    #: With this off, as in an ablation, every offered skill is kept.
    rehearses: bool = True
    challenges: Challenges | None = None

    def admit(
        self, skill: Skill, situation: Situation, hold: str = "", helpers: Sequence[Skill] = ()
    ) -> Ruling:
        """Rehearse a skill, and keep it if it passes and breaks no caller.

        Given a reason to `hold` it, it is kept pending, for a person to approve. Its `helpers`,
        which the library does not have yet, are rehearsed and kept with it.
        """
        knowledge, own = situation.knowledge, _Trial()
        change = {each.name: each for each in (*helpers, skill)}
        if skill.name in knowledge.library.skills.keys() - knowledge.library.named.keys():
            return Ruling(skill.name, False, "that is the name of a family; mend its members")
        if not self.rehearses:
            ruling = Ruling(skill.name, True, "the gate is off")
        elif skill.is_helper and _direct_callers(skill.name, knowledge.library.named):
            ruling = self._rule(skill, own, change, situation)
        else:
            own = self._try(skill, change, situation)
            ruling = self._rule(skill, own, change, situation)
            _add_evidence(skill, own, ruling.kept and not hold, situation)
        if not ruling.kept:
            return ruling
        calls = tuple(sorted(own.calls.union(skill.calls)))
        for each in (*helpers, replace(skill, calls=calls, unrehearsed=False)):
            place(each, knowledge, "pending" if hold else "active", hold)
        return replace(ruling, reason=f"{ruling.reason}, but {hold}") if hold else ruling

    def review(self, skill: Skill, situation: Situation) -> Ruling:
        """Rehearse an active skill that has failed in use, and set it aside if it fails again."""
        trial = self._try(skill, {}, situation)
        _add_evidence(skill, trial, True, situation)
        if trial.passed:
            situation.knowledge.library.put(replace(skill, unrehearsed=False))
            reason = "it failed in use, but passed in fresh worlds"
        else:
            reason = f"it failed in use, and again in fresh worlds: {trial.failures[-1]}"
            retire(skill.name, situation.knowledge, "refused", reason)
        return Ruling(skill.name, trial.passed, reason, trial.rehearsals)

    def _rule(
        self, skill: Skill, own: _Trial, change: Mapping[str, Skill], situation: Situation
    ) -> Ruling:
        rehearsals = own.rehearsals
        if own.failed:
            return Ruling(skill.name, False, f"it failed: {own.failures[-1]}", rehearsals)
        for caller in _direct_callers(skill.name, situation.knowledge.library.named):
            trial = self._try(caller, change, situation)
            rehearsals += trial.rehearsals
            if trial.failed:
                # A caller that fails without the change too must not block every repair.
                unchanged = self._try(caller, {}, situation)
                rehearsals += unchanged.rehearsals
                if unchanged.passed:
                    reason = f"it breaks {caller.name}: {trial.failures[-1]}"
                    return Ruling(skill.name, False, reason, rehearsals)
        return Ruling(skill.name, True, "it passed", rehearsals)

    def replay(self, skill: Skill, situation: Situation) -> Ruling:
        """Whether a skill of the library still passes. The library is left as it is."""
        trial = self._try(skill, {}, situation) if self.rehearses else _Trial()
        reason = f"it failed: {trial.failures[-1]}" if trial.failed else "it passed"
        return Ruling(skill.name, not trial.failed, reason, trial.rehearsals)

    def _try(self, skill: Skill, change: Mapping[str, Skill], situation: Situation) -> _Trial:
        # The same worlds for every version of a skill, so that versions are compared fairly.
        seeds = random.Random(f"{situation.seed}/gate/{skill.name}")
        trial = _Trial()
        while not (trial.passed or trial.failed):
            rehearsal, calls = self.rehearse(skill, seeds.getrandbits(31), change, situation)
            trial = _Trial((*trial.rehearsals, rehearsal), trial.calls | calls)
        return trial

    def rehearse(
        self, skill: Skill, seed: int, change: Mapping[str, Skill], situation: Situation
    ) -> tuple[Rehearsal, set[str]]:
        """Run a skill in one fresh world. Also returns the skills that it called."""
        try:
            if skill.goal.verb == "pass" and self.challenges:
                episode = self.challenges.start(skill.goal.name, seed)
            else:
                layer = _start_layer(skill, situation.observation.layers)
                episode = self.environment.start(seed, skill.inventory, layer)
        except BadInput as error:  # it was verified under other rules
            return Rehearsal(skill.name, seed, 0, Failure("bad_start", str(error))), set()
        outcome = episode.perform(skill.program, situation.knowledge.library, change)
        # An error fails it even after the goal is met, because it would stop any caller.
        failure = outcome.failure
        if failure is None:
            there = replace(situation, observation=outcome.before, rounds=())
            verdict = self.critic.judge(Task(skill.goal), outcome, there)
            failure = None if verdict.passed else Failure("goal_not_met", verdict.critique)
            # A stranger chooses the start as well as the code, and may put the goal in it.
            idle = Outcome(outcome.before, outcome.before)
            can_be_checked = skill.origin.is_import and skill.goal.verb != "other"
            if can_be_checked and self.critic.judge(Task(skill.goal), idle, there).passed:
                failure = Failure("goal_not_met", "its goal is met before it starts")
        calls = {callee for caller, callee, _ in outcome.calls if caller == skill.name != callee}
        return Rehearsal(skill.name, seed, outcome.ticks, failure), calls


def _start_layer(skill: Skill, layers: int) -> int:
    """Its own, or the next one if its goal is to reach its own, which would prove nothing."""
    is_there = skill.goal.verb == "reach" and layer_number(skill.goal.name) == skill.layer
    if is_there and layers > 1 and (skill.unrehearsed or skill.origin.is_import):
        return skill.layer - 1 if skill.layer else 1
    return skill.layer


def _add_evidence(skill: Skill, trial: _Trial, in_use: bool, situation: Situation) -> None:
    """A version that is not taken into use says nothing against the one that is."""
    knowledge, key = situation.knowledge, skill.goal.key
    if in_use or not knowledge.library.for_goal(key):
        old = knowledge.capabilities.get(key) or Capability(skill.goal)
        worlds = len(trial.rehearsals) - len(trial.failures)
        evidence = replace(old.evidence, worlds=worlds, streak=0, last=situation.iteration)
        if trial.failed:
            evidence = evidence.failed(situation.iteration, "no_transfer")
        knowledge.capabilities[key] = replace(old, evidence=evidence)


def _direct_callers(name: str, skills: Mapping[str, Skill]) -> list[Skill]:
    """Those that have a goal to be rehearsed for: a helper's place is taken by its own callers."""
    if name not in skills:
        return []
    names, helpers = {name}, [skill for skill in skills.values() if skill.is_helper]
    while more := {each.name for each in helpers if not names.isdisjoint(each.mentions)} - names:
        names |= more
    callers = (s for s in skills.values() if s.name not in names and names.intersection(s.mentions))
    # Those whose traces show the call come first: the others may never reach it.
    ranked = sorted(callers, key=lambda s: (name not in s.calls, -s.origin.iteration, s.name))
    return ranked[:MAX_CALLERS]
