"""`learn`, `resume` and `status`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option, Typer, echo

from voyager_lite.cli import options

app = Typer()


@app.command()
def learn(
    run: options.NewRun = None,
    seed: options.Seed = None,
    iterations: Annotated[
        int | None, Option(metavar="N", help="Programs to run.  [default: 160]")
    ] = None,
    rules: options.Rules = None,
    hints: options.Hints = None,
    curriculum: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE",
            help="frontier, model, human, random or a task list.  [default: model or frontier]",
        ),
    ] = None,
    library: options.Libraries = None,
    max_ticks: options.MaxTicks = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    timeout: options.Timeout = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    max_calls: options.MaxCalls = None,
    stall: options.Stall = None,
    prompts: Annotated[
        Path | None, Option(metavar="DIR", help="Templates to use in place of the built-in ones.")
    ] = None,
    replay: Annotated[
        Path | None, Option(metavar="DIR", help="Take every model reply from this run.")
    ] = None,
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
        model=model,
        prompts=prompts,
        replay=replay,
        max_ticks=max_ticks,
        api_base=api_base,
        timeout=timeout,
        max_cost=max_cost,
        max_tokens=max_tokens,
        max_calls=max_calls,
        stall=stall,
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
    api_base: options.ApiBase = None,
    timeout: options.Timeout = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    max_calls: options.MaxCalls = None,
    stall: options.Stall = None,
) -> None:
    """Go on with a run from where it stopped."""
    from voyager_lite import api
    from voyager_lite.cli.display import watched

    budgets = options.given(
        iterations=iterations,
        max_ticks=max_ticks,
        api_base=api_base,
        timeout=timeout,
        max_cost=max_cost,
        max_tokens=max_tokens,
        max_calls=max_calls,
        stall=stall,
    )
    with watched(folder) as watch:
        api.resume(folder, watch=watch, **budgets)


@app.command()
def status(folder: options.RunFolder, as_json: options.Json = False) -> None:
    """Show where a run stands, even while it is running."""
    from voyager_lite.cli.display import summary
    from voyager_lite.store import Journal

    with Journal(folder) as journal:
        echo(json.dumps(vars(journal.status()), indent=2) if as_json else summary(journal))
