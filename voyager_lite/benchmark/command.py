"""Running the benchmark: plan every agent's runs, sweep them, and write the results."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomli_w

from voyager_lite.benchmark import report
from voyager_lite.benchmark.agents import Agent
from voyager_lite.benchmark.protocol import Stage
from voyager_lite.benchmark.results import SCORE, SUITE, Entrant, Setup, summary
from voyager_lite.benchmark.runs import plan_runs
from voyager_lite.benchmark.suite import Suite
from voyager_lite.errors import BadInput
from voyager_lite.lab.sweep import Runner
from voyager_lite.lab.trial import Trial
from voyager_lite.store.outputs import ResultsFolder


def bench(
    suite: Suite,
    setup: Setup,
    agents: Sequence[Agent],
    out: Path,
    runner: Runner,
    *,
    extras: Collection[str] = (),
    max_cost: float | None = None,
    reuse: bool = False,
    force: bool = False,
    **model: Any,
) -> list[Trial]:
    """Run whatever is unfinished, write the results to `out`, and return every trial.

    `extras` may hold "gain", "control" and "recovery". `model` holds the settings of the model.
    """
    written = ResultsFolder(out, lambda _: (), force)
    written.check([SCORE, SUITE, report.REPORT, report.TABLE, report.FIGURE])
    entrants, columns, seeds = {}, list[Sequence[Trial]](), setup.seed_range(suite)
    for agent in _with_baselines(agents) if "gain" in extras else _distinct(agents):
        stages: dict[Stage, Sequence[Trial]] = {}
        for stage in _stages(agent, extras):
            stages[stage] = plan_runs(agent, setup.protocol(suite, stage), seeds, model)
            if stage == "recovery":
                pairs = zip(stages[stage], stages["main"], strict=True)
                stages[stage] = [replace(trial, teacher=main) for trial, main in pairs]
            if reuse:
                stages[stage] = _reusing(runner, stages[stage])
        entrants[agent.name] = Entrant(
            player=agent.player,
            folders={stage: trials[0].group for stage, trials in stages.items()},
            baseline=agent.without_library().name if agent.has_library else None,
        )
        columns += stages.values()
    # Run seed by seed, as an experiment does.
    trials = [trial for of_one_seed in zip(*columns, strict=True) for trial in of_one_seed]
    runner.sweep(trials, max_cost)
    results = summary(suite, setup.model_copy(update={"entrants": entrants}), runner.runs)
    written.write(
        {
            SCORE: json.dumps(results, indent=1) + "\n",
            SUITE: tomli_w.dumps(suite.model_dump(exclude_none=True)),
            report.REPORT: report.markdown(results),
            report.TABLE: report.main_table(results),
            report.FIGURE: report.figure(results),
        }
    )
    return trials


def _with_baselines(agents: Sequence[Agent]) -> list[Agent]:
    return _distinct([each for agent in agents for each in (agent, agent.without_library())])


def _distinct(agents: Sequence[Agent]) -> list[Agent]:
    by_name: dict[str, Agent] = {}
    for agent in agents:
        if by_name.setdefault(agent.name, agent) != agent:
            raise BadInput(f"two agents are called {agent.name}. Give one another name.")
    return list(by_name.values())


def _stages(agent: Agent, extras: Collection[str]) -> list[Stage]:
    stages: list[Stage] = ["main"]
    if "control" in extras:
        stages.append("control")
    if "recovery" in extras and agent.player == "loop":
        stages.append("recovery")
    return stages


def _reusing(runner: Runner, trials: Sequence[Trial]) -> Sequence[Trial]:
    """Use the folder that other code began for the first seed, if there is one, for all seeds."""
    (first,) = runner.reusing(trials[:1])
    group = first.group if first.reused else trials[0].group
    return [replace(trial, reused=f"{group}/{trial.settings.seed}") for trial in trials]
