"""The history of a search: its best programs so far. A later search goes on from the last."""

import ast
from collections.abc import Callable
from dataclasses import replace

from voyager_lite.learner.search.front import Candidate
from voyager_lite.learner.search.room import Step, Steps
from voyager_lite.memory.challenges import Draft
from voyager_lite.parsing.policies import function_source, read_policy

_MOST_DRAFTS = 12
_FUNCTIONS = {
    "met": ("meet_conditions", "Meet the room's conditions."),
    "left": ("leave", "Leave the room."),
}


class Drafts:
    def __init__(self, earlier: tuple[Draft, ...], ticks: Callable[[], int]) -> None:
        """`ticks` tells how much practice the room has had."""
        self.kept, self._ticks = list(earlier), ticks

    def last(self) -> Steps:
        functions = ast.parse(self.kept[-1].source if self.kept else "").body
        read = (read_policy(ast.unparse(function)) for function in functions)
        return tuple(Step(*found) for found in read if found)

    def note(self, steps: Steps, candidate: Candidate, is_milestone: bool) -> None:
        """Keep a milestone, or the best program yet. `candidate` is how its last step did."""
        tried = len(candidate.episodes)
        reached = tried - len(candidate.failed)
        passed = reached if steps[-1].until == "left" else 0
        # Meeting the conditions is half of a room, as it is in the world's measure of progress.
        met = sum(episode.progress for episode in candidate.episodes.values())
        draft = Draft(self._ticks(), passed, tried, (met + passed) / (2 * tried), "", reached)
        if is_milestone or not self.kept or draft.progress > self.kept[-1].progress:
            self.kept.append(replace(draft, source=_program(steps)))
        if len(self.kept) > _MOST_DRAFTS:
            gains = {
                n: self.kept[n].progress - self.kept[n - 1].progress for n in range(1, _MOST_DRAFTS)
            }
            del self.kept[min(gains, key=gains.__getitem__)]


def _program(steps: Steps) -> str:
    functions = [function_source(*_FUNCTIONS[s.until], s.policy, s.until) for s in steps]
    calls = "".join(f"    {_FUNCTIONS[step.until][0]}(bot)\n" for step in steps)
    return "\n\n".join([*functions, f"def main(bot):\n{calls}"] if steps[1:] else functions)
