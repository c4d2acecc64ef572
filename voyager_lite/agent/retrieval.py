"""The built-in retriever, which chooses the skills that a model's prompt shows."""

from dataclasses import dataclass, field

import numpy as np

from voyager_lite.llm.context import facts_toward
from voyager_lite.llm.models import Models
from voyager_lite.records import Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.skills_lib.scan import suspicious

MOST_SKILLS, MOST_NEEDED, MOST_SIMILAR = 10, 8, 5


@dataclass
class DefaultRetriever:
    """The skills for the goal and for what it is known to need, then those with similar text."""

    #: Similarity is by the run's embedding model, or by words if it has none.
    models: Models | None = None
    uses_facts: bool = True
    _vectors: dict[str, np.ndarray] = field(default_factory=dict)

    def retrieve(self, task: Task, situation: Situation) -> list[Skill]:
        knowledge, keys = situation.knowledge, [task.goal.key]
        if self.uses_facts:
            for fact in facts_toward(task, knowledge.facts, situation.observation.inventory):
                keys += [fact.goal().key, *(f"get {name}" for name in fact.gained)]
        needed = {skill.name: skill for skill in map(knowledge.library.for_goal, keys) if skill}
        chosen = [*needed.values()][:MOST_NEEDED]
        similar = self._similar(knowledge.library, f"{task.goal.key} {task.context}")
        chosen += [skill for skill in similar if skill not in chosen]
        return [skill for skill in chosen if not suspicious(skill.description)][:MOST_SKILLS]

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
