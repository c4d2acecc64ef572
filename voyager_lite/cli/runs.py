"""`learn`, `resume` and `status`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option, Typer, echo

from voyager_lite.cli import options

app = Typer()


@app.command()
def learn(
    run: Annotated[
        Path | None, Option(metavar="DIR", help="The run folder.  [default: a new one in runs/]")
    ] = None,
    seed: options.Seed = None,
    iterations: Annotated[
        int | None, Option(metavar="N", help="Programs to run.  [default: 160]")
    ] = None,
    rules: options.Rules = None,
    hints: options.Hints = None,
    curriculum: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="frontier, random or a task list.  [default: frontier]"),
    ] = None,
    library: options.Libraries = None,
    max_ticks: options.MaxTicks = None,
    config: Annotated[
        Path | None, Option(metavar="FILE", help="Settings in TOML, such as a run.toml.")
    ] = None,
) -> None:
    """Let the agent teach itself a world.

    Repeating the command with the same --run resumes it.
    """
    from voyager_lite import api
    from voyager_lite.cli.display import watched

    settings = options.given(
        seed=seed,
        iterations=iterations,
        rules=rules,
        hints=hints,
        curriculum=curriculum,
        library=library,
        max_ticks=max_ticks,
    )
    folder = run or api.new_folder()
    with watched(folder) as watch:
        api.learn(folder, config=config, watch=watch, **settings)


@app.command()
def resume(
    folder: options.RunFolder,
    iterations: Annotated[
        int | None, Option(metavar="N", help="Iterations in all, counting those done.")
    ] = None,
    max_ticks: options.MaxTicks = None,
) -> None:
    """Go on with a run from where it stopped."""
    from voyager_lite import api
    from voyager_lite.cli.display import watched

    with watched(folder) as watch:
        api.resume(folder, watch=watch, **options.given(iterations=iterations, max_ticks=max_ticks))


@app.command()
def status(folder: options.RunFolder, as_json: options.Json = False) -> None:
    """Show where a run stands, even while it is running."""
    from voyager_lite.cli.display import summary
    from voyager_lite.store import Journal

    with Journal(folder) as journal:
        echo(json.dumps(vars(journal.status()), indent=2) if as_json else summary(journal))
