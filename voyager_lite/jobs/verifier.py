"""The verifier. Only it sets `passes`, which requires a met goal and a skill that replays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from voyager_lite.agent.critic import progress
from voyager_lite.curriculum.prerequisites import append_prerequisites, skill_for
from voyager_lite.jobs.placed import WorldMap, with_blocks
from voyager_lite.lifecycle.candidates import started_as
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.memory import backoff
from voyager_lite.records import Feature, Goal
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Skill
from voyager_lite.store import Entry, Ruling
from voyager_lite.store.codec import fingerprint


@dataclass
class Verifier:
    """One verification pass over the features, given the latest task's iterations, if any."""

    gate: Gate
    situation: Situation
    entries: Sequence[Entry]
    #: A hash of the rulebook. Skills are replayed again when it changes.
    rules: str
    world_map: WorldMap
    rulings: list[Ruling] = field(default_factory=list)

    def run(self) -> None:
        """Bring the features up to date. A second run with no entries changes nothing."""
        knowledge = self.situation.knowledge
        features, before = knowledge.features, dict(knowledge.features)
        events = (event for entry in self.entries for event in entry.attempt.outcome.events)
        placings = [event for event in events if event.verb == "place" and not event.refusal]
        for feature in before.values():
            features[feature.id] = with_blocks(
                self._with_progress(feature),
                features.values(),
                placings,
                self.situation.observation,
                self.world_map,
            )
        settled = None
        while settled != features:
            settled = dict(features)
            for feature in settled.values():
                features[feature.id] = self._verified(self._with_state(feature))
            append_prerequisites(knowledge)
        if self.entries and (worked := before.get(self.entries[-1].attempt.task.feature)):
            features[worked.id] = self._after_its_task(worked, features[worked.id])

    def _with_progress(self, feature: Feature) -> Feature:
        """Add the latest attempts' progress to a feature, whichever task they belonged to."""
        if not self.entries or feature.is_met or feature.goal.verb in ("get", "hold", "build"):
            return feature
        done = sum(progress(feature.goal, entry.attempt.outcome) for entry in self.entries)
        return replace(feature, done=min(feature.goal.count, feature.done + done))

    def _with_state(self, feature: Feature) -> Feature:
        if feature.is_met:
            return feature
        done = max(feature.done, *map(self._progress_shown, feature.goals))
        return replace(feature, done=min(feature.goal.count, done))

    def _progress_shown(self, goal: Goal) -> int:
        """The progress on a goal that the current inventory and achievements show."""
        seen, facts = self.situation.observation, self.situation.knowledge.facts
        if goal.verb in ("get", "hold"):
            ever = any(facts.is_held(name) or seen.achievements.get(name) for name in goal.names)
            return max(goal.amount_in(seen.inventory), ever)
        return 0

    def _verified(self, feature: Feature) -> Feature:
        if not feature.is_met:
            return feature
        skill = self._skill(feature)
        if skill is None:
            return replace(feature, passes=False, skill="", proof="")
        proof = self._proof(skill)
        if proof == feature.proof:
            return feature
        ruling = self._fresh_ruling(skill) or self._recorded(
            self.gate.replay(skill, self.situation)
        )
        note = "" if ruling.kept else f"replaying {skill.name}, {ruling.reason}"
        return replace(feature, passes=ruling.kept, skill=skill.name, proof=proof, note=note)

    def _skill(self, feature: Feature) -> Skill | None:
        knowledge = self.situation.knowledge
        if feature.passes and feature.skill in knowledge.library.named:
            return knowledge.library.named[feature.skill]
        goals = (
            goal for goal in feature.goals if not feature.or_else or self._progress_shown(goal)
        )
        return next(filter(None, (skill_for(goal, knowledge) for goal in goals)), None)

    def _proof(self, skill: Skill) -> str:
        """A hash of everything a replay depends on. While it is unchanged, no replay is needed."""
        sources = self.situation.knowledge.library.sources(skill.source)
        parts = (self.rules, skill.name, skill.version, skill.source, sorted(sources.items()))
        return fingerprint(parts)[:16]

    def _fresh_ruling(self, skill: Skill) -> Ruling | None:
        """The gate's ruling on a skill, if the gate admitted the skill during these iterations."""
        rulings = (ruling for entry in self.entries for ruling in entry.rulings)
        return next((r for r in rulings if r.kept and r.skill == skill.name), None)

    def _recorded(self, ruling: Ruling) -> Ruling:
        self.rulings.append(ruling)
        return ruling

    def _after_its_task(self, before: Feature, feature: Feature) -> Feature:
        """Update a feature after its task. With no progress, the feature backs off for longer."""
        last = self.entries[-1]
        attempt = last.attempt
        if attempt.verdict.passed and not feature.passes and (skill := self._skill(feature)):
            # Unchanged code is never a candidate, so resubmit the skill with this attempt's start
            # state.
            again = started_as(attempt, skill, self.situation.knowledge)
            if self._recorded(self.gate.admit(again, self.situation)).kept:
                self.entries = []
                self.run()
                feature = self.situation.knowledge.features[feature.id]
        has_more_blocks = len(feature.blocks or ()) > len(before.blocks or ())
        is_undone = feature.blocks is not None and feature.shortfall(self.situation.observation)
        is_restored = attempt.verdict.passed and (has_more_blocks or not is_undone)
        if feature.passes and (is_restored or not before.passes):
            return replace(feature, setbacks=0, wakes=0, note="")
        refusals = [f"the gate refused {r.skill}: {r.reason}" for r in last.rulings if r.refused]
        note = attempt.verdict.critique or next(iter(refusals), feature.note)
        feature = replace(feature, note=note or "no skill for it has passed the gate")
        if feature.done > before.done or feature.depends_on != before.depends_on:
            return feature
        wakes = self.situation.iteration + backoff.FEATURE.rest(feature.setbacks + 1)
        return replace(feature, setbacks=feature.setbacks + 1, wakes=wakes)
