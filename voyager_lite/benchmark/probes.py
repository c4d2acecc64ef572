"""A probe is an agent frozen at some share of its budget, and scored. All measures use them."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from voyager_lite.benchmark.answers import Actions, FrozenAgent, Question, Script
from voyager_lite.benchmark.players import Checkpoints
from voyager_lite.benchmark.scoring import Played, Scorer
from voyager_lite.benchmark.suite import Budget
from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import first_mistake, read_text

#: The file that the benchmark adds to a run folder.
FILE = "probes.json"
MAX_CHARACTERS = 200_000_000
#: By challenge, for each instance: the indices of the answers that passed it, or none.
Passes = dict[str, tuple[tuple[int, ...], ...]]


def pass_rates(passes: Passes) -> dict[str, float]:
    return {name: sum(map(bool, each)) / len(each) for name, each in passes.items()}


class Probe(BaseModel, frozen=True):
    #: The multiple of the budget that the agent was allowed, and what it had spent of that.
    share: float
    spent: Budget
    attempted: tuple[str, ...]
    passes: Passes

    def pass_rates(self) -> dict[str, float]:
        return pass_rates(self.passes)


class Probes(BaseModel, frozen=True):
    """The probes of one run, with every answer that passed, so that anyone can play it again."""

    probes: tuple[Probe, ...]
    #: What passed of each challenge just before the agent first worked on it, if that is known.
    first_sight: Passes | None = None
    answers: tuple[Script | Actions, ...]

    def recorded_agent(self, passes: Passes) -> FrozenAgent:
        """An agent that gives the stored answers, in their order."""
        left = {
            (name, instance): iter(indices)
            for name, instances in passes.items()
            for instance, indices in enumerate(instances)
        }
        by_index = dict(enumerate(self.answers))

        def answer(question: Question) -> Script | Actions | None:
            indices = left.get((question.challenge, question.instance), iter(()))
            return by_index.get(next(indices, -1))

        return answer


def take_probes(scorer: Scorer, checkpoints: Checkpoints) -> Probes:
    index_of: dict[Script | Actions, int] = {}

    def indices(played: Played) -> tuple[int, ...]:
        answers = played.answers if played.passed else ()
        return tuple(index_of.setdefault(answer, len(index_of)) for answer in answers)

    def passes_of(agent: FrozenAgent) -> Passes:
        return {name: tuple(map(indices, each)) for name, each in scorer.score(agent).items()}

    probes, previous, passes = [], None, Passes()
    for share, point in zip(scorer.protocol.probes, checkpoints.by_budget, strict=True):
        if point is not previous:  # an agent that does not learn is played only once
            previous, passes = point, passes_of(point.agent)
        attempted = tuple(name for name in passes if name in point.attempted)
        probes.append(Probe(share=share, spent=point.spent, attempted=attempted, passes=passes))
    first_sight = passes_of(checkpoints.first_sight) if checkpoints.first_sight else None
    return Probes(probes=tuple(probes), first_sight=first_sight, answers=tuple(index_of))


def read_probes(folder: Path) -> Probes:
    try:
        return Probes.model_validate_json(read_text(folder / FILE, MAX_CHARACTERS))
    except ValidationError as error:
        raise BadInput(f"{folder / FILE}: {first_mistake(error)}") from None
