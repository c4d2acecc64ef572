"""A probe is an agent frozen at some share of its budget, and scored. All measures use them."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from voyager_lite.benchmark.answers import Actions, FrozenAgent, Question, Script
from voyager_lite.benchmark.players import Checkpoint
from voyager_lite.benchmark.scoring import Scorer
from voyager_lite.benchmark.suite import Budget
from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import first_mistake, read_text

#: The file that the benchmark adds to a run folder.
FILE = "probes.json"
MAX_CHARACTERS = 200_000_000


class Probe(BaseModel, frozen=True):
    #: The multiple of the budget that the agent was allowed, and what it had spent of that.
    share: float
    spent: Budget
    attempted: tuple[str, ...]
    #: By challenge, for each instance: the indices of the answers that passed it, or none.
    passes: dict[str, tuple[tuple[int, ...], ...]]

    def pass_rates(self) -> dict[str, float]:
        return {name: sum(map(bool, each)) / len(each) for name, each in self.passes.items()}


class Probes(BaseModel, frozen=True):
    """The probes of one run, with every answer that passed, so that anyone can play it again."""

    probes: tuple[Probe, ...]
    answers: tuple[Script | Actions, ...]

    def at(self, share: float) -> Probe | None:
        return next((probe for probe in self.probes if probe.share == share), None)

    def recorded_agent(self, probe: Probe) -> FrozenAgent:
        """An agent that gives a probe's stored answers, in their order."""
        left = {
            (name, instance): iter(indices)
            for name, instances in probe.passes.items()
            for instance, indices in enumerate(instances)
        }
        by_index = dict(enumerate(self.answers))

        def answer(question: Question) -> Script | Actions | None:
            indices = left.get((question.challenge, question.instance), iter(()))
            return by_index.get(next(indices, -1))

        return answer


def take_probes(scorer: Scorer, checkpoints: Iterable[Checkpoint]) -> Probes:
    probes, index_of = [], dict[Script | Actions, int]()
    previous, results = None, {}
    for share, checkpoint in zip(scorer.protocol.probes, checkpoints, strict=True):
        if checkpoint is not previous:
            previous, results = checkpoint, scorer.score(checkpoint.agent)
        passes = {
            name: tuple(
                tuple(index_of.setdefault(answer, len(index_of)) for answer in played.answers)
                if played.passed
                else ()
                for played in instances
            )
            for name, instances in results.items()
        }
        attempted = tuple(name for name in results if name in checkpoint.attempted)
        probes.append(
            Probe(share=share, spent=checkpoint.spent, attempted=attempted, passes=passes)
        )
    return Probes(probes=tuple(probes), answers=tuple(index_of))


def read_probes(folder: Path) -> Probes:
    try:
        return Probes.model_validate_json(read_text(folder / FILE, MAX_CHARACTERS))
    except ValidationError as error:
        raise BadInput(f"{folder / FILE}: {first_mistake(error)}") from None
