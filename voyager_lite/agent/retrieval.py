"""The built-in retriever, which chooses the skills that a model's prompt shows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np

from voyager_lite.llm.context import facts_toward
from voyager_lite.llm.models import Models
from voyager_lite.records import Observation, Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.skills_lib.scan import suspicious

MOST_SKILLS, MOST_NEEDED, MOST_SIMILAR, MOST_HELPERS = 10, 8, 5, 5
#: A challenge has several rooms, and each room's skill has its helper functions.
MOST_FOR_A_CHALLENGE = 40


@dataclass
class DefaultRetriever:
    """The skills for the goal and for what it is known to need, then those with similar text."""

    #: Similarity is by the run's embedding model, or by words if it has none.
    models: Models | None = None
    uses_facts: bool = True
    _vectors: dict[str, np.ndarray] = field(default_factory=dict)

    def retrieve(self, task: Task, situation: Situation) -> list[Skill]:
        if task.goal.verb == "pass" and task.goal.name in situation.practice.challenges:
            return self._for_challenge(task, situation)
        knowledge, keys = situation.knowledge, [task.goal.key]
        if self.uses_facts:
            for fact in facts_toward(task, knowledge.facts, situation.observation.inventory):
                keys += [fact.goal().key, *(f"get {name}" for name in fact.gained)]
        needed = {skill.name: skill for skill in map(knowledge.library.for_goal, keys) if skill}
        chosen = [*needed.values()][:MOST_NEEDED]
        similar = self._similar(knowledge.library, f"{task.goal.key} {task.context}")
        chosen += [skill for skill in similar if skill not in chosen]
        chosen = _scanned(chosen)[:MOST_SKILLS]
        # A helper has no goal, so it is found through the skills that call it.
        called = (knowledge.library.named.get(name) for s in chosen for name in s.mentions)
        helpers = (each for each in called if each and each.is_helper and each not in chosen)
        return chosen + _scanned(helpers)[:MOST_HELPERS]

    def _for_challenge(self, task: Task, situation: Situation) -> list[Skill]:
        """Its name says nothing, so search by what each room shows. Then add the most called."""
        library = situation.knowledge.library
        starts = (room.observe() for room in situation.practice.rooms(task.goal.name))
        by_room = [self._similar(library, _names_in(start)) for start in starts]
        in_turn = (skill for rank in zip_longest(*by_room) for skill in rank if skill)
        calls = Counter(name for skill in library.named.values() for name in skill.mentions)
        rest = sorted(
            library.named.values(), key=lambda s: (-calls[s.name], -s.origin.iteration, s.name)
        )
        return _scanned((*library.all_for(task.goal.key), *in_turn, *rest))[:MOST_FOR_A_CHALLENGE]

    def _similar(self, library: Library, query: str) -> list[Skill]:
        if not (self.models and self.models.store.settings.embedding_model):
            return library.search(query, MOST_SIMILAR)

        def distance(skill: Skill) -> tuple[float, str]:
            text = f"{skill.goal.key}: {skill.description}"
            return -float(self._unit_vector(text) @ self._unit_vector(query.strip())), skill.name

        return sorted(library.named.values(), key=distance)[:MOST_SIMILAR]

    def _unit_vector(self, text: str) -> np.ndarray:
        assert self.models
        if text not in self._vectors:
            vector = np.array(self.models.embed(text))
            self._vectors[text] = vector / (np.linalg.norm(vector) or 1)
        return self._vectors[text]


def _scanned(skills: Iterable[Skill]) -> list[Skill]:
    """Each skill once, without those whose description fails the injection scan."""
    return list({s.name: s for s in skills if not suspicious(s.description)}.values())


def _names_in(start: Observation) -> str:
    """The names in a room's goal, in its kit and in view."""
    conditions = start.room.conditions if start.room else ()
    counted = (name for condition in conditions for name in condition.names)
    in_view = (sighting.name for sighting in start.nearby)
    return " ".join(dict.fromkeys((*counted, *start.inventory, *in_view)))
