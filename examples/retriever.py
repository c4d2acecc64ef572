"""A retriever that ranks skills by shared words, and then by how many other skills call them.

voyager-lite learn --plugin retriever=examples/retriever.py:ByUsefulness
"""

import re


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


class ByUsefulness:
    metered = True  # it calls no model but situation.model, so the run's tokens are known

    def __init__(self, top=5):
        self.top = top

    def retrieve(self, task, situation):
        skills = list(situation.knowledge.library.named.values())
        wanted = words(f"{task.goal.name} {task.context}")
        shown = situation.state  # by skill: how often it has been recalled

        def score(skill):
            shared = len(wanted & words(f"{skill.name} {skill.description}"))
            callers = sum(skill.name in other.calls for other in skills)
            return shared, callers, -shown.get(skill.name, 0), skill.name

        chosen = sorted(skills, key=score, reverse=True)[: self.top]
        for skill in chosen:  # among equals, the least shown comes first next time
            shown[skill.name] = shown.get(skill.name, 0) + 1
        return chosen
