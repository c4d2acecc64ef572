"""The benchmark's runs: trials of an experiment, each of which is probed once it has ended."""

import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from voyager_lite.benchmark import probes
from voyager_lite.benchmark.agents import Agent
from voyager_lite.benchmark.players import Player, checkpoints
from voyager_lite.benchmark.protocol import BASE_RULES, Protocol
from voyager_lite.benchmark.scoring import Scorer
from voyager_lite.benchmark.spending import last_within, spent_by_iteration
from voyager_lite.errors import BadInput, Stopped
from voyager_lite.lab.plan import plan
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.trial import INPUTS, Trial, find_plugins
from voyager_lite.roles import Knowledge
from voyager_lite.store import Journal
from voyager_lite.store.outputs import replace_files
from voyager_lite.wiring import plugins
from voyager_lite.world.rules.schema import Rulebook

#: Iterations are no budget here. This only ends the run of an agent that spends nothing.
_ITERATIONS_PER_CHALLENGE = 100


@dataclass(frozen=True, kw_only=True)
class BenchTrial(Trial):
    protocol: Protocol
    player: Player

    def rulebook(self) -> Rulebook:
        return self.protocol.rulebook(self.settings.seed)

    def has_finished(self, folder: Path, stop: Stopped) -> bool:
        """Here the cap on tokens is a budget too, and a run that has spent it is scored."""
        return "--max-tokens" in str(stop) or super().has_finished(folder, stop)

    def inheritance(self, teacher: Path) -> Knowledge:
        """What the teacher knew at its budget, however long it went on."""
        assert isinstance(self.teacher, BenchTrial)
        with Journal(teacher) as journal:
            budget = self.teacher.protocol.budget
            return journal.knowledge(last_within(budget, spent_by_iteration(journal)))

    def measure(self, folder: Path) -> None:
        arguments = dict[Any, Any](self.settings.arguments)
        sources, _ = find_plugins(self.roles, folder)
        own = {role: plugins.make(role, s, arguments.get(role, {})) for role, s in sources.items()}
        with Journal(folder) as journal, Scorer(self.protocol, self.settings.seed) as scorer:
            taken = probes.take_probes(scorer, checkpoints(self.player, scorer, journal, own))
        replace_files({folder / probes.FILE: taken.model_dump_json()})


def plan_runs(
    agent: Agent, protocol: Protocol, seeds: range, model: Mapping[str, Any]
) -> list[BenchTrial]:
    """A trial for each seed. `model` holds the settings from the command line."""
    fixed = fixed_settings(protocol)
    if clashes := [key for key in (*fixed, "seed", "challenges") if key in agent.settings]:
        raise BadInput(f"{agent.name} sets {clashes[0]}, which the benchmark fixes. Leave it out.")
    if agent.player != "loop":  # its run folder holds only its world and its probes
        fixed["iterations"], model = 0, {}
    with tempfile.TemporaryDirectory() as scratch:
        stream = Path(scratch, "stream.txt")
        stream.write_text(protocol.stream_text, encoding="utf-8", newline="\n")
        arm = agent.settings | fixed | {"challenges": str(stream)}
        if protocol.variant or protocol.has_changed_rules:  # the run then asks `rulebook` for it
            arm["variant"] = protocol.world.model_dump()
        spec = Spec(seeds=len(seeds), first_seed=seeds.start, arms={agent.name: arm})
        (cell,) = plan(spec, Path(), model)
    # A trial's folder is named by a hash of its files, so this gives each protocol its own.
    described = {f"{INPUTS}/protocol.txt": f"{agent.player}\n{protocol.model_dump_json()}".encode()}
    planned = ({f.name: getattr(trial, f.name) for f in fields(Trial)} for trial in cell.trials)
    return [
        BenchTrial(
            **each | {"files": each["files"] | described}, protocol=protocol, player=agent.player
        )
        for each in planned
    ]


def fixed_settings(protocol: Protocol) -> dict[str, Any]:
    """The settings that are the same for every agent."""
    longest = max(protocol.probes)
    return {
        "rules": BASE_RULES,
        "bot": "basic",
        "hints": "feedback",
        "library": (),
        "max_ticks": protocol.budget.times(longest).ticks,
        "max_tokens": protocol.budget.times(longest).tokens,
        "iterations": int(longest * _ITERATIONS_PER_CHALLENGE * len(protocol.challenges)),
        "stall": 0,
    }
