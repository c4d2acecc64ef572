"""The protocol of one run: its stream, its world, its budget, and when it is probed."""

from typing import Literal

from pydantic import BaseModel

from voyager_lite.benchmark.suite import Budget, SplitName, Stream, Suite, control_stream
from voyager_lite.lab.spec import Variant
from voyager_lite.lab.trial import varied
from voyager_lite.parsing.streams import stream_lines
from voyager_lite.world import load_rules
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.schema import Rulebook

BASE_RULES = "survival"
#: The multiples of the budget at which a run is probed. The score is the probe at 1.
PROBES, LONG_PROBES = (0, 1 / 8, 1 / 4, 1 / 2, 1), (2, 4)
#: The share of the budget that the control stream gets, and so does a run under changed rules.
SIDE_BUDGET = 1 / 4
#: The suite's own stream; one in which nothing recurs; or its own again, under changed rules.
Stage = Literal["main", "control", "recovery"]


class Protocol(BaseModel, frozen=True):
    challenges: Stream
    instances: int
    world: Variant
    budget: Budget
    probes: tuple[float, ...]
    has_changed_rules: bool = False

    @property
    def stream_text(self) -> str:
        return "".join(f"{line}\n" for line in self.challenges)

    @property
    def named(self) -> dict[str, str]:
        """Each challenge, by the name under which the agent knows it."""
        return {name: line for name, (_, line) in stream_lines(self.stream_text).items()}

    @property
    def variant(self) -> Variant | None:
        """None if the suite asks for the base rules as they are."""
        return None if self.world == Variant() else self.world

    def rulebook(self, seed: int) -> Rulebook:
        """A seed's world. Changed rules have other recipes and constants, but the same names."""
        book = load_rules(BASE_RULES).book
        if not self.has_changed_rules:
            return varied(book, self.variant, seed)
        rewired = generate(book, rewire=True, seed=-1 - seed)
        return varied(rewired, self.world.model_copy(update={"rewire": False}), seed)


def protocol_for(suite: Suite, split: SplitName, quick: bool, stage: Stage, long: bool) -> Protocol:
    """With `long`, the main run goes on to four times the budget."""
    challenges, budget = suite.split(split).challenges, suite.budget
    if quick:
        challenges, budget = suite.split(split).quick or challenges, suite.quick_budget or budget
    probes: tuple[float, ...] = PROBES + LONG_PROBES if long else PROBES
    if stage != "main":
        budget, probes = budget.times(SIDE_BUDGET), (1,)
    return Protocol(
        challenges=control_stream(challenges) if stage == "control" else challenges,
        instances=suite.instances,
        world=suite.world,
        budget=budget,
        probes=probes,
        has_changed_rules=stage == "recovery",
    )
