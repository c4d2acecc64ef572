"""From the probes of every agent and seed to the figures in `score.json`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from voyager_lite.benchmark.measures import Measures
from voyager_lite.benchmark.players import Player
from voyager_lite.benchmark.probes import Probe, Probes, read_probes
from voyager_lite.benchmark.protocol import Protocol, Stage, protocol_for
from voyager_lite.benchmark.suite import SplitName, Suite
from voyager_lite.lab.spec import MAX_RUNS
from voyager_lite.lab.stats import estimate
from voyager_lite.lab.trial import state_of, status_of

SCORE, SUITE, RUNS = "score.json", "suite.toml", "runs"
#: The single figures of an agent, in the order in which `score.json` has them.
FIGURES = (
    *("score", "score_quarter", "score_four_times", "forward_transfer", "forgetting"),
    *("gain", "control", "control_gain", "recovery", "ticks", "tokens", "cost_usd"),
)
#: Those in which each agent is compared with the first, seed by seed.
COMPARED = ("score", "score_quarter", "forward_transfer", "forgetting")
#: One seed's value of each figure. One that is unknown is None, or is left out.
Figures = dict[str, Any]


class Entrant(BaseModel, frozen=True):
    """An agent, and where its runs are."""

    player: Player
    #: For each stage, the folder under `runs/` that holds a run for every seed.
    folders: dict[Stage, Annotated[str, Field(pattern=r"^[0-9a-f-]+$")]]
    #: The name of the same agent without its library, if that was run too.
    baseline: str | None = None


class Setup(BaseModel, frozen=True):
    """What was run. With the suite and the run folders, it determines every figure."""

    split: SplitName
    quick: bool
    seeds: int = Field(ge=1, le=MAX_RUNS)
    four_times: bool
    entrants: dict[str, Entrant] = {}

    def protocol(self, suite: Suite, stage: Stage) -> Protocol:
        return protocol_for(suite, self.split, self.quick, stage, self.four_times)

    def seed_range(self, suite: Suite) -> range:
        first = suite.split(self.split).first_seed
        return range(first, first + self.seeds)


def summary(suite: Suite, setup: Setup, runs: Path) -> dict[str, Any]:
    """The content of `score.json`. The first agent's figures are also at its top level."""
    by_seed = {name: _by_seed(suite, setup, each, runs) for name, each in setup.entrants.items()}
    first = next(iter(by_seed))
    for name, entrant in setup.entrants.items():
        for seed, ours in enumerate(by_seed[name]):
            ours["gaps"] = {key: _gap(ours, by_seed[first][seed], key) for key in COMPARED}
            if entrant.baseline in by_seed:
                theirs = by_seed[entrant.baseline][seed]
                ours["gain"] = _gap(ours, theirs, "score")
                ours["control_gain"] = _gap(ours, theirs, "control")
    agents = {name: _over_seeds(seeds) for name, seeds in by_seed.items()}
    return {
        "suite": suite.name,
        "suite_hash": suite.hash,
        "split": setup.split,
        "quick": setup.quick,
        "seeds": list(setup.seed_range(suite)),
        "budget": setup.protocol(suite, "main").budget.model_dump(),
        "agent": first,
        **{key: agents[first][key] for key in ("score", "groups", "ticks", "tokens")},
        "agents": agents,
        "setup": setup.model_dump(),
    }


def _gap(ours: Figures, theirs: Figures, key: str) -> float | None:
    return None if None in (ours.get(key), theirs.get(key)) else ours[key] - theirs[key]


def _by_seed(suite: Suite, setup: Setup, entrant: Entrant, runs: Path) -> list[Figures]:
    seeds = {seed: Figures() for seed in setup.seed_range(suite)}
    for stage, group in entrant.folders.items():
        measures = Measures(setup.protocol(suite, stage))
        for seed, figures in seeds.items():
            folder = runs / group / str(seed)
            if state_of(folder)[0] != "finished":
                continue
            run = read_probes(folder)
            if stage == "main":
                figures |= _main_figures(measures, run, folder)
            else:
                figures[stage] = measures.score(run.probes[-1])
    return list(seeds.values())


def _main_figures(measures: Measures, run: Probes, folder: Path) -> Figures:
    status, probes = status_of(folder), {probe.share: probe for probe in run.probes}
    are_tokens_known = status.tokens is not None

    def point(probe: Probe) -> Figures:
        tokens = probe.spent.tokens if are_tokens_known else None
        return {"score": measures.score(probe), "ticks": probe.spent.ticks, "tokens": tokens}

    rates = [probe.pass_rates() for probe in run.probes]
    return point(probes[1]) | {
        "score_quarter": measures.score(probes[1 / 4]),
        "score_four_times": measures.score(probes[4]) if 4 in probes else None,
        "forward_transfer": measures.forward_transfer(run),
        "forgetting": measures.forgetting(run),
        "cost_usd": status.cost_usd,
        "groups": measures.by_group(probes[1]),
        "levels": measures.by_level(probes[1]),
        "curve": {f"{share:g}": point(probe) for share, probe in probes.items()},
        "matrix": {name: [100 * each[name] for each in rates] for name in rates[0]},
    }


def _over_seeds(seeds: Sequence[Figures]) -> dict[str, Any]:
    """Means and intervals. One seed that is missing makes a figure unknown, so none is dropped."""
    keys = (*FIGURES, "groups", "levels", "curve", "gaps")
    values = {key: [figures.get(key) for figures in seeds] for key in keys}
    return {
        **{key: _combined(each, fmean) for key, each in values.items()},
        "intervals": {key: _combined(each, _interval) for key, each in values.items()},
        "by_seed": values["score"],
        "matrix": _combined([each.get("matrix") for each in seeds], lambda v: np.mean(v, axis=0)),
    }


def _combined(values: Sequence[Any], statistic: Callable[[Sequence[Any]], Any]) -> Any:
    """A statistic over seeds, taken separately for each key if the values are tables."""
    if any(value is None for value in values):
        return None
    if isinstance(values[0], Mapping):
        return {key: _combined([each[key] for each in values], statistic) for key in values[0]}
    result = statistic(values)
    return None if result is None else np.round(result, 4).tolist()


def _interval(values: Sequence[float]) -> tuple[float, float] | None:
    return estimate(values).interval
