"""What `tune` tries next: other weights for the built-in curriculum, or advice for a model."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

from voyager_lite.llm.prompts import BUILT_IN, read_overrides
from voyager_lite.llm.replies import Unusable, said
from voyager_lite.settings import Settings, Weight
from voyager_lite.store import Journal
from voyager_lite.wiring.roles import RoleFactory
from voyager_lite.wiring.runs import opened

MOST_FAILURES, LONGEST_FAILURE, LONGEST_ADVICE, MOST_DISCARDED = 12, 300, 1000, 3
_STEP = 2


@dataclass(frozen=True)
class Candidate:
    weights: dict[Weight, float] = field(default_factory=dict)
    #: Added to the end of one role's system prompt.
    advice: str = ""
    #: How this candidate differs from its parent.
    change: str = field(default="", compare=False)


def with_new_weight(best: Candidate, tried: Sequence[Candidate]) -> Candidate | None:
    """The best candidate with one weight doubled or halved; None if all such have been tried."""
    moves = [(name, factor) for name in get_args(Weight) for factor in (_STEP, 1 / _STEP)]
    random.Random(len(tried)).shuffle(moves)
    for name, factor in moves:
        value = best.weights.get(name, 1) * factor
        weights = {key: w for key, w in (best.weights | {name: value}).items() if w != 1}
        if (candidate := Candidate(weights, change=f"{name} = {value:g}")) not in tried:
            return candidate
    return None


@dataclass(frozen=True)
class Advisor:
    """Asks a role's model for prompt advice. The replies are stored in a run with no iterations."""

    folder: Path
    settings: Settings
    role: str
    #: What the user wants the role to do better.
    feedback: str

    @property
    def _template(self) -> str:
        return f"{self.role}.system.jinja"

    def templates(self, advice: str) -> dict[str, str]:
        """The user's templates, with the advice appended as plain text to the role's template."""
        own = read_overrides(Path(self.settings.prompts)) if self.settings.prompts else {}
        text = own.get(self._template) or (BUILT_IN / self._template).read_text(encoding="utf-8")
        if advice:
            inert = advice.replace("{%", "{ %")
            text = f"{text.rstrip()}\n\n{{% raw %}}\n{inert}\n{{% endraw %}}\n"
        return own | {self._template: text}

    def advise(
        self, best: Candidate, tried: Sequence[Candidate], runs: Sequence[Path], cap: float | None
    ) -> Candidate:
        """Propose new advice from `best`'s `runs`. `cap` limits the advisor's total cost."""
        # This prompt contains the role's whole system prompt.
        longest = 2 * self.settings.prompt_tokens
        settings = self.settings.changed(iterations=0, max_cost=cap, prompt_tokens=longest)
        with opened(self.folder, settings.changed(arguments={}), {}) as agent:
            models = RoleFactory(agent.store, agent.episode.world).models
            reply = models.ask(
                self.role,
                "tuner",
                role=self.role,
                prompt=models.prompts.system(self.role),
                advice=best.advice,
                wish=self.feedback,
                failed=list(dict.fromkeys(_failures(runs)))[:MOST_FAILURES],
                discarded=[c.advice for c in tried if c.advice and c != best][-MOST_DISCARDED:],
            )
        try:
            advice = said(reply)[:LONGEST_ADVICE]
        except Unusable:
            advice = best.advice
        return replace(best, advice=advice, change=advice)


def _failures(runs: Sequence[Path]) -> Iterator[str]:
    for folder in runs:
        with Journal(folder) as journal:
            attempts = [entry.attempt for entry in journal.entries()]
        failed = (attempt for attempt in attempts if not attempt.verdict.passed)
        yield from (f"{a.task.goal}: {a.verdict.critique}"[:LONGEST_FAILURE] for a in failed)
