"""The plug-ins behind the agents in `agents.toml`. They are written as a user's would be."""

from voyager_lite.records import Attempt, Task
from voyager_lite.roles import Situation
from voyager_lite.skills_lib import Skill


class RandomRetriever:
    """Recalls five skills, whatever the task is."""

    metered = True

    def retrieve(self, task: Task, situation: Situation) -> list[Skill]:
        skills = sorted(situation.knowledge.library.named.values(), key=lambda skill: skill.name)
        return situation.random().sample(skills, min(5, len(skills)))


class CappedLibrary:
    """Keeps the first five skills, and deletes each later one as soon as it is written."""

    metered = True

    def observe(self, attempt: Attempt, situation: Situation) -> None:
        library = situation.knowledge.library
        kept = [*dict.fromkeys([*situation.state.get("kept", []), *library.named])][:5]
        library.remove(*library.named.keys() - kept)
        situation.state["kept"] = kept

    def recall(self, task: Task, situation: Situation) -> list[str]:
        return []


class Forgetful:
    """Deletes each skill ten iterations after it was written."""

    metered = True

    def observe(self, attempt: Attempt, situation: Situation) -> None:
        library, oldest = situation.knowledge.library, attempt.iteration - 10
        library.remove(*(s.name for s in library.named.values() if s.origin.iteration <= oldest))

    def recall(self, task: Task, situation: Situation) -> list[str]:
        return []


class History:
    """Shows a model its earlier attempts word for word: the latest that fit in `characters`."""

    metered = True

    def __init__(self, characters: int, only_passed_programs: bool = False) -> None:
        self.characters, self.only_passed_programs = characters, only_passed_programs

    def observe(self, attempt: Attempt, situation: Situation) -> None:
        outcome, verdict = attempt.outcome, attempt.verdict
        program = f"```python\n{attempt.program.source.strip()}\n```"
        if not self.only_passed_programs:
            events = " ".join(event.text for event in outcome.events)
            result = "It passed." if verdict.passed else verdict.critique
            text = f"Task: {attempt.task.goal}\n{outcome.before}\n{program}\n{events} {result}"
            situation.state[str(attempt.iteration)] = text
        elif verdict.passed:
            situation.state[str(attempt.iteration)] = (
                f"This passed {attempt.task.goal.name}:\n{program}"
            )

    def recall(self, task: Task, situation: Situation) -> list[str]:
        shown, room = list[str](), self.characters
        for text in reversed(situation.state.values()):
            if (room := room - len(text)) < 0:
                break
            shown.append(text)
        return shown[::-1]
