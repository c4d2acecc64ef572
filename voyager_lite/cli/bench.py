"""`bench`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, Typer, echo

from voyager_lite.cli import lab, options
from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.parsing.printable import one_line, printable

app = Typer()

SPLITS, EXTRAS = ("dev", "test"), ("gain", "four-times", "control", "recovery")
SEEDS, QUICK_SEEDS = 10, 1


@app.command()
def bench(
    out: lab.Out,
    suite: Annotated[str, Option(metavar="v1|FILE", help="The challenges and budgets.")] = "v1",
    quick: Annotated[bool, Option("--quick", help="Use a short list and a small budget.")] = False,
    split: Annotated[
        str, Option(metavar="dev|test", help="Tune on dev, and report on test.")
    ] = "test",
    seeds: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            max=1000,
            help="Runs for each agent.  [default: 10, or 1 with --quick]",
        ),
    ] = None,
    agent: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE.py:Name|FILE.toml",
            help="built-in, reference, random, ppo, another baseline in docs/benchmark.md, a "
            "plug-in or a config file. Repeatable.  [default: built-in]",
        ),
    ] = None,
    no_skills: Annotated[bool, Option("--no-skills", help="Keep no skill library.")] = False,
    also: Annotated[
        list[str] | None,
        Option(metavar="NAME", help=f"An extra measure: {', '.join(EXTRAS)} or all. Repeatable."),
    ] = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    request: options.Request = None,
    max_cost: options.MaxCost = None,
    workers: lab.Workers = None,
    scheduler: lab.Scheduler = None,
    reuse: Annotated[
        bool, Option("--reuse", help="If the code has changed, keep the old runs.")
    ] = False,
    rerun: lab.Rerun = False,
    force: options.Force = False,
    check: Annotated[
        bool,
        Option(
            "--check",
            help="Only verify the result in --out, by scoring it again. It calls no model.",
        ),
    ] = False,
) -> None:
    """Score agents on the lifelong-learning benchmark.

    It writes score.json and a report. Repeating the command resumes it.
    """
    if check:
        _check(out)
        return
    from voyager_lite.benchmark import command, report
    from voyager_lite.benchmark.agents import find_agent
    from voyager_lite.benchmark.results import RUNS, SCORE, Setup
    from voyager_lite.benchmark.suite import read_suite
    from voyager_lite.lab.sweep import Runner
    from voyager_lite.lab.trial import state_of
    from voyager_lite.settings import Settings

    Settings().changed(max_cost=max_cost)  # refuses a negative cap
    extras = {_one_of("--also", each, (*EXTRAS, "all")) for each in also or ()}
    extras = set(EXTRAS) if "all" in extras else extras
    setup = Setup(
        split=_one_of("--split", split, SPLITS),
        quick=quick,
        seeds=seeds or (QUICK_SEEDS if quick else SEEDS),
        four_times="four-times" in extras,
    )
    agents = [find_agent(typed, model) for typed in agent or ["built-in"]]
    runner = Runner(out / RUNS, workers, scheduler, rerun)
    trials = command.bench(
        read_suite(suite),
        setup,
        [each.without_library() for each in agents] if no_skills else agents,
        out,
        runner,
        extras=extras,
        max_cost=max_cost,
        reuse=reuse,
        force=force,
        **options.given(model=model, api_base=api_base, request=options.request_of(request)),
    )
    echo((out / report.REPORT).read_text(encoding="utf-8"), nl=False)
    echo(f"Wrote {out / SCORE} and {out / report.REPORT}.", err=True)
    endings = {runner.runs / trial.name: state_of(runner.runs / trial.name) for trial in trials}
    for folder, (state, cause) in endings.items():
        if state == "failed":
            echo(f"The run in {folder} failed: {one_line(cause)}", err=True)
    lab.exit_unless_finished(list(endings.values()))


def _check(out: Path) -> None:
    from voyager_lite.benchmark.check import Mismatch, check

    try:
        for text in check(out):
            echo(printable(text.removesuffix("\n")))
    except Mismatch as mismatch:
        echo(f"The result does not hold: {mismatch}.", err=True)
        raise Exit(1) from None


def _one_of(option: str, typed: str, choices: tuple[str, ...]) -> Any:
    for choice in choices:
        if tidy(choice) == tidy(typed):
            return choice
    raise BadInput(f"{option} takes one of {', '.join(choices)}, not {typed[:60]!r}")
