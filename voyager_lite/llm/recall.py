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


def searcher(models: Models) -> Search:
    """Searches by the run's embedding model, or by words if it has none."""

    @cache
    def direction(model: str, text: str) -> np.ndarray:
        vector = np.array(models.embed(model, text))
        return vector / (np.linalg.norm(vector) or 1)

    def search(library: Library, query: str) -> list[Skill]:
        model = models.store.settings.embedding_model
        if not model:
            return by_words(library, query)

        def distance(skill: Skill) -> tuple[float, str]:
            text = f"{skill.goal.key}: {skill.description}"
            return -float(direction(model, text) @ direction(model, query.strip())), skill.name

        return sorted(library.named.values(), key=distance)[:MOST_RECALLED]

    return search
