"""`experiment` and `tune`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.errors import Stopped

app = Typer()

SpecFile = Annotated[Path, Argument(metavar="SPEC", help="Arms, seeds and measures, in TOML.")]
Out = Annotated[Path, Option(metavar="DIR", help="Where the results go.")]
Runs = Annotated[
    Path | None,
    Option(metavar="DIR", help="Where the runs go. Specs can share it.  [default: OUT/runs]"),
]
Seeds = Annotated[
    int | None, Option(metavar="N", min=1, help="Override the spec's number of seeds.")
]
Workers = Annotated[
    int | None, Option(metavar="N", min=1, help="Local processes.  [default: one for each core]")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
Rerun = Annotated[
    bool, Option("--rerun", help="If the code has changed, repeat even the runs that paid a model.")
]


@app.command()
def experiment(
    spec: SpecFile,
    out: Out,
    runs: Runs = None,
    seeds: Seeds = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    request: options.Request = None,
    max_cost: options.MaxCost = None,
    run: Annotated[bool, Option(help="With --no-run, only report on what is there.")] = True,
    reuse: Annotated[
        bool,
        Option("--reuse", help="If the code has changed, keep the old runs. The report says so."),
    ] = False,
    rerun: Rerun = False,
    force: options.Force = False,
) -> None:
    """Compare the arms of a spec over paired seeds.

    It writes a table, figures and a report. Repeating the command resumes it.
    """
    from voyager_lite.lab import experiment as lab
    from voyager_lite.lab.spec import read_spec
    from voyager_lite.lab.sweep import Runner

    wanted = read_spec(spec, **options.given(seeds=seeds, max_cost=max_cost))
    runner = Runner(runs or out / "runs", workers, scheduler, rerun)
    settings = options.given(model=model, api_base=api_base, request=options.request_of(request))
    results = lab.experiment(
        wanted, spec.parent, out, runner, run=run, reuse=reuse, force=force, **settings
    )
    echo((out / lab.REPORT).read_text(encoding="utf-8"), nl=False)
    echo(f"Wrote {out / lab.REPORT} and {out / lab.TABLE}.", err=True)
    samples = [sample for result in results for sample in result.samples]
    exit_unless_finished([(s.state, s.cause) for s in samples if run or s.state == "failed"])


def exit_unless_finished(endings: Sequence[tuple[str, str]]) -> None:
    """Given each run's state and cause, exit with 1 if any failed, or 3 if any is unfinished."""
    if any(state == "failed" for state, _ in endings):
        raise Exit(1)
    if causes := [cause for state, cause in endings if state != "finished"]:
        raise Stopped(f"{len(causes)} of {len(endings)} runs are unfinished: {causes[0]}")


@app.command()
def tune(
    spec: SpecFile,
    out: Out,
    proposals: Annotated[int, Option(metavar="N", min=1, help="How many changes to try.")] = 8,
    feedback: Annotated[str, Option(metavar="TEXT", help="What the model should do better.")] = "",
    role: Annotated[
        str, Option(metavar="NAME", help="The prompt to tune: coder, curriculum or critic.")
    ] = "coder",
    runs: Runs = None,
    seeds: Seeds = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    request: options.Request = None,
    max_cost: options.MaxCost = None,
    rerun: Rerun = False,
    force: options.Force = False,
) -> None:
    """Improve a prompt or the curriculum's weights.

    It prints the changes that it kept as a diff. To use them, pass the file that it writes to
    --config. Repeating the command resumes it.
    """
    from voyager_lite.lab.spec import read_spec
    from voyager_lite.lab.sweep import Runner
    from voyager_lite.lab.tune import CONFIG, Tuner

    wanted = read_spec(spec, **options.given(seeds=seeds, max_cost=max_cost))
    runner = Runner(runs or out / "runs", workers, scheduler, rerun)
    settings = options.given(model=model, api_base=api_base, request=options.request_of(request))
    tuner = Tuner(wanted, spec.parent, out, runner, role, feedback, settings, force)
    try:
        for each in tuner.decisions(proposals):
            verdict = "Kept" if each.kept else "Discarded"
            echo(f"{verdict} {each.candidate.change!r}: {each.reason}.", err=True)
    finally:  # what was kept before a stop is still worth seeing
        diff = tuner.present()
        echo(diff, nl=False)
        echo(f"To approve, use --config {out / CONFIG}" if diff else "Nothing was kept.", err=True)
