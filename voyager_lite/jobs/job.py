"""A job: the Initializer runs once, and then the Coder works in shifts, using the agent's loop."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from voyager_lite.curriculum.prerequisites import append_prerequisites
from voyager_lite.errors import BadInput, Stopped
from voyager_lite.jobs.commit_messages import first_message, obstacle, shift_message
from voyager_lite.jobs.curriculum import unfinished
from voyager_lite.jobs.placed import WorldMap
from voyager_lite.jobs.verifier import Verifier
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.parsing.briefs import Brief
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import Feature, Goal
from voyager_lite.roles import Situation
from voyager_lite.store import Ending, Entry, Ruling, feature_file
from voyager_lite.store.checksums import without_checksum
from voyager_lite.store.files import FEATURES, Edit
from voyager_lite.store.writer import Store


def features_for(goals: Iterable[Goal], vocabulary: Vocabulary) -> dict[str, Feature]:
    """The user's goals as features. Items must be held at the end, and repeated goals add up."""
    features: dict[str, Feature] = {}
    for goal in map(vocabulary.to_keep, goals):
        if goal.key in features:
            goal = vocabulary.checked(
                replace(goal, count=goal.count + features[goal.key].goal.count)
            )
        features[goal.key] = Feature(goal.key, str(goal), goal)
    worn: dict[str, Goal] = {}
    for goal in (feature.goal for feature in features.values() if feature.goal.verb == "equip"):
        slot = vocabulary.slots.get(goal.name, goal.name)
        if (other := worn.setdefault(slot, goal)) != goal:
            raise BadInput(f"{other.name} and {goal.name} cannot both be worn at the end of a job")
    return features


def read_features(edit: Edit, store: Store, vocabulary: Vocabulary) -> dict[str, Feature]:
    """A job's features as the user has edited them."""
    try:
        return feature_file.parse(without_checksum(edit.text), store.knowledge.features, vocabulary)
    except feature_file.Mistake as mistake:
        raise edit.refused(str(mistake), mistake.line) from None


@dataclass
class Job:
    """A running job. Apart from `shifts_left`, all state between shifts is in the run folder."""

    store: Store
    gate: Gate
    vocabulary: Vocabulary
    #: The Initializer: returns the brief with its goals, and any subgoals toward them.
    plan: Callable[[Situation], tuple[Brief, Sequence[Goal]]]
    world_map: WorldMap
    #: How many shifts to work before stopping; None for as many as it takes.
    shifts_left: int | None = None

    def start(self, situation: Situation, shifts: int | None) -> None:
        """Repair the git repository after a crash, and run the Initializer if it has not run."""
        self.shifts_left = shifts
        self.store.update_git(after_a_crash=True)
        if not self.store.status.features:
            self._initialize(situation)
        elif edit := self.store.edit_of(FEATURES):
            # The edit is applied between tasks, but validate it now so that errors appear at once.
            read_features(edit, self.store, self.vocabulary)

    def _initialize(self, situation: Situation) -> None:
        """Write the feature list, in one transaction."""
        brief, steps = self.plan(situation)
        asked = features_for(brief.goals, self.vocabulary)
        features = self.store.knowledge.features
        features |= {s.key: Feature(s.key, str(s), s, asked=False) for s in steps} | asked
        append_prerequisites(self.store.knowledge)
        self._commit(situation, first_message(brief, features))

    def between_tasks(self, situation: Situation) -> Ending | None:
        """Verify the work so far and end the shift if it is over. Returns an ending once solved."""
        store = self.store
        before = dict(store.knowledge.features)
        if edit := store.edit_of(FEATURES):
            store.knowledge.features = read_features(edit, store, self.vocabulary)
        entries = store.journal.entries(first=store.status.reviewed + 1)
        verifier = Verifier(self.gate, situation, entries, self._rules, self.world_map)
        verifier.run()
        features, done = store.knowledge.features, not unfinished(situation)
        changed = any(f.passes != before.get(f.id, f).passes for f in features.values())
        ends_shift = bool(entries) and (changed or bool(entries[-1].attempt.task.feature))
        if ends_shift and self.shifts_left is not None:
            self.shifts_left -= 1
        stops = self.shifts_left == 0 and not done
        message = ""
        if ends_shift or changed or edit or done != store.status.solved:
            message = shift_message(before, situation, self._work(), store.status.shifts + 1)
        if message or entries or features != before:
            ended = Ending.SOLVED if done else Ending.SHIFTS_DONE if stops else ""
            self._commit(situation, message, verifier.rulings, edit, ends_shift, ended)
        if stops:
            raise Stopped(Ending.SHIFTS_DONE)
        return Ending.SOLVED if done else None

    @cached_property
    def _rules(self) -> str:
        return hashlib.sha256(self.store.journal.rulebook().encode()).hexdigest()

    def _work(self) -> list[Entry]:
        """The iterations since the last git commit."""
        (last,) = self.store.journal.commits(latest=1)
        return self.store.journal.entries(first=last.iteration + 1)

    def _commit(
        self,
        situation: Situation,
        message: str,
        rulings: Sequence[Ruling] = (),
        edit: Edit | None = None,
        ends_shift: bool = False,
        ended: str = "",
    ) -> None:
        status, features = self.store.status, situation.knowledge.features.values()
        passing = sum(feature.passes for feature in features)
        status = replace(
            status,
            features=len(features),
            passing=passing,
            solved=ended == Ending.SOLVED,
            obstacle=obstacle(situation),
            shifts=status.shifts + 1 if ends_shift else status.shifts,
            reviewed=status.iterations,
            last_gain=status.iterations if passing > status.passing else status.last_gain,
            ended=str(ended),
        )
        self.store.review(status, rulings, message, edit)
        if message:
            self.store.update_git()
