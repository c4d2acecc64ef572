"""Finding the skills that are like a task: by their words, or by an embedding model."""

from collections.abc import Callable
from functools import cache

import numpy as np

from voyager_lite.llm.models import Models
from voyager_lite.skills_lib import Library, Skill

MOST_RECALLED = 5
Search = Callable[[Library, str], list[Skill]]


def by_words(library: Library, query: str) -> list[Skill]:
    return library.search(query, MOST_RECALLED)


def by_embedding(models: Models, model: str) -> Search:
    @cache
    def direction(text: str) -> np.ndarray:
        vector = np.array(models.embed(model, text))
        return vector / (np.linalg.norm(vector) or 1)

    def search(library: Library, query: str) -> list[Skill]:
        def distance(skill: Skill) -> tuple[float, str]:
            text = f"{skill.goal.key}: {skill.description}"
            return -float(direction(text) @ direction(query.strip())), skill.name

        return sorted(library.skills.values(), key=distance)[:MOST_RECALLED]

    return search
