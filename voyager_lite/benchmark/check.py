"""Checking someone else's result from its folder. It needs no key, and runs no plug-in."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from voyager_lite.benchmark import probes, report
from voyager_lite.benchmark.players import Checkpoint, Checkpoints, Player, checkpoints
from voyager_lite.benchmark.protocol import Protocol
from voyager_lite.benchmark.results import RUNS, SCORE, SUITE, Setup, summary
from voyager_lite.benchmark.scoring import Scorer
from voyager_lite.benchmark.suite import read_suite
from voyager_lite.errors import BadInput
from voyager_lite.lab.trial import state_of
from voyager_lite.parsing.files import first_mistake, read_text
from voyager_lite.parsing.streams import STREAM
from voyager_lite.records import PLUGIN_ROLES
from voyager_lite.store import Journal

#: With the suite v1, each agent takes about 50,000.
MAX_SCORE_CHARACTERS = 20_000_000


class _ScoreFile(BaseModel, extra="allow"):
    setup: Setup


class Mismatch(Exception):
    """A result does not follow from what its folder holds."""


def check(out: Path) -> Iterator[str]:
    """Score every run again, and yield a line on each. Raises `Mismatch` at the first fault."""
    stored, setup = _read_score(out / SCORE)
    suite = read_suite(str(out / SUITE))
    for name, entrant in setup.entrants.items():
        for stage, group in entrant.folders.items():
            for seed in setup.seed_range(suite):
                folder = out / RUNS / group / str(seed)
                if state_of(folder)[0] != "finished":
                    raise Mismatch(f"{folder} is not a finished run")
                how = _check_run(folder, setup.protocol(suite, stage), seed, entrant.player)
                yield f"{name}, {stage} run of seed {seed}: {how}."
    derived = summary(suite, setup, out / RUNS)
    if wrong := [key for key, value in derived.items() if stored.get(key) != value]:
        raise Mismatch(f"`{wrong[0]}` in {out / SCORE} is not what the runs give")
    table = report.main_table(derived)
    for file, text in ((report.TABLE, table), (report.REPORT, report.markdown(derived))):
        if read_text(out / file, MAX_SCORE_CHARACTERS).split() != text.split():
            raise Mismatch(f"{out / file} is not what the runs give")
    yield f"\n{table}\nEvery figure follows from the runs in this folder."


def _read_score(path: Path) -> tuple[dict[str, Any], Setup]:
    try:
        score = _ScoreFile.model_validate_json(read_text(path, MAX_SCORE_CHARACTERS))
    except ValidationError as error:
        problem = first_mistake(error)
    else:
        if score.setup.entrants:
            return score.model_dump(), score.setup
        problem = "it names no agent."
    raise BadInput(f"{path} is not a result that `bench` wrote: {problem}")


def _check_run(folder: Path, protocol: Protocol, seed: int, player: Player) -> str:
    stored = probes.read_probes(folder)
    if tuple(probe.share for probe in stored.probes) != protocol.probes:
        raise Mismatch(f"{folder} was not probed at the suite's shares of the budget")
    with Journal(folder) as journal, Scorer(protocol, seed) as scorer:
        _check_start(journal, protocol, seed)
        who = f"the coder is {journal.status().coder}" if player == "loop" else f"it is {player}"
        how, points = _checkpoints(player, scorer, journal, stored)
        again = probes.take_probes(scorer, points)
    for ours, theirs in zip(again.probes, stored.probes, strict=True):
        if ours != theirs or not protocol.budget.times(ours.share).covers(ours.spent):
            raise Mismatch(f"{folder} gives another result at {ours.share:g} times the budget")
    if again.first_sight != stored.first_sight:
        raise Mismatch(f"{folder} gives another forward transfer")
    return f"{who}; {how}"


def _check_start(journal: Journal, protocol: Protocol, seed: int) -> None:
    if (journal.status().seed, journal.file(STREAM)) != (seed, protocol.stream_text):
        raise Mismatch(f"{journal.folder} is a run of another seed or stream")
    if journal.settings().library and not protocol.has_changed_rules:
        raise Mismatch(f"{journal.folder} started with another run's library")


def _checkpoints(
    player: Player, scorer: Scorer, journal: Journal, stored: probes.Probes
) -> tuple[str, Checkpoints]:
    """How a run can be checked, in words, and the agents to play for that."""
    agents = [stored.recorded_agent(probe.passes) for probe in stored.probes]
    if player == "ppo":
        pairs = zip(agents, stored.probes, strict=True)
        points = [Checkpoint(agent, p.spent, frozenset(p.attempted)) for agent, p in pairs]
        return "its stored actions pass, but its training was not repeated", Checkpoints(points)
    derived = checkpoints(player, scorer, journal, {})
    if journal.made_with().keys().isdisjoint(PLUGIN_ROLES):
        return "frozen and scored again, with the same result", derived
    points = [replace(p, agent=agent) for p, agent in zip(derived.by_budget, agents, strict=True)]
    first_sight = stored.recorded_agent(stored.first_sight or {}) if derived.first_sight else None
    how = "its stored programs give the same result, but its plug-ins were not run"
    return how, Checkpoints(points, first_sight)
