"""`learn`, `solve`, `resume`, `fork`, `status` and `compare`.

Each option of the first four is the API's keyword of the same name.
"""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.errors import BadInput

if TYPE_CHECKING:
    from voyager_lite.store import Status

app = Typer()


@app.command()
def learn(
    context: Context,
    run: options.NewRun = None,
    seed: options.Seed = None,
    iterations: Annotated[
        int | None,
        Option(
            metavar="N",
            help="Programs to run.  [default: 160; 200 for the built-in "
            "learner in a world with structures]",
        ),
    ] = None,
    rules: options.Rules = None,
    hints: options.Hints = None,
    bot: options.Bot = None,
    challenges: options.Challenges = None,
    curriculum: options.Curriculum = None,
    plugin: options.Plugins = None,
    library: options.Libraries = None,
    skills: options.Skills = None,
    promotion: options.Promotion = None,
    max_ticks: options.MaxTicks = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    request: options.Request = None,
    reply_tokens: options.ReplyTokens = None,
    timeout: options.Timeout = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    max_calls: options.MaxCalls = None,
    stall: options.Stall = None,
    prompts: options.Prompts = None,
    replay: options.Replay = None,
    config: options.Config = None,
) -> None:
    """Let the agent learn a world, or a list of challenges.

    It chooses a task, writes a program, and keeps what works as a skill.
    Repeating the command with the same --run resumes it.
    """
    from voyager_lite import api

    _work(api.learn, options.run_folder(run), context)


def _with_options_of_learn(command: Callable[..., None]) -> Callable[..., None]:
    """Typer reads options from the signature, so those of `learn` take the place of its `**_`."""
    signature = inspect.signature(command)
    *own, _ = signature.parameters.values()
    others = inspect.signature(learn).parameters.values()
    shared = [each for each in others if each.name not in signature.parameters]
    vars(command)["__signature__"] = signature.replace(parameters=[*own, *shared])
    return command


@app.command()
@_with_options_of_learn
def solve(
    context: Context,
    goals: Annotated[
        list[str] | None,
        Argument(metavar="GOAL", help="Such as '3 ITEM', 'defeat CREATURE' or 'reach BIOME'."),
    ] = None,
    brief: Annotated[
        Path | None,
        Option(metavar="FILE", help="The goals in a file: a list, TOML or, with --model, prose."),
    ] = None,
    shifts: options.Shifts = None,
    iterations: Annotated[
        int | None, Option(metavar="N", help="Programs to run at most.  [default: 50 a goal]")
    ] = None,
    **_: object,
) -> None:
    """Work until some goals are met, each by a verified skill.

    Repeating the command with the same --run resumes it.
    """
    from voyager_lite import api

    _work(api.solve, options.run_folder(context.params["run"]), context)


@app.command()
def resume(
    context: Context,
    run: options.RunFolder,
    iterations: Annotated[
        int | None, Option(metavar="N", help="Iterations in all, counting those done.")
    ] = None,
    change_rules: Annotated[
        str | None,
        Option(metavar="FILE", help="Use this rulebook from now on. The agent is not told."),
    ] = None,
    shifts: options.Shifts = None,
    max_ticks: options.MaxTicks = None,
    api_base: options.ApiBase = None,
    request: options.Request = None,
    reply_tokens: options.ReplyTokens = None,
    timeout: options.Timeout = None,
    max_cost: options.MaxCost = None,
    max_tokens: options.MaxTokens = None,
    max_calls: options.MaxCalls = None,
    stall: options.Stall = None,
    unset: options.Unset = None,
    plugin: options.Plugins = None,
) -> None:
    """Continue a run from where it stopped.

    Any hand edits to its folder are taken in. Budgets count from the start of the run. A setting
    that is not given stays as it was, whatever default is shown below.
    """
    from voyager_lite import api

    if unset:
        _check_unset(run, unset)
    _work(api.resume, run, context)


@app.command()
@_with_options_of_learn
def fork(
    context: Context,
    run: Annotated[Path, Argument(metavar="RUN", help="The run to branch. It is not changed.")],
    new: Annotated[Path, Argument(metavar="NEW", help="A new folder for the fork.")],
    at: Annotated[
        int | None, Option(metavar="N", help="The last iteration to keep.  [default: the latest]")
    ] = None,
    fresh_replies: Annotated[
        bool, Option("--fresh-replies", help="Do not reuse the model replies that RUN got after N.")
    ] = False,
    unset: options.Unset = None,
    **_: object,
) -> None:
    """Branch a run after any iteration, with other settings.

    A setting that is not given stays as it is in RUN, whatever default is shown below.
    Then use `resume NEW` to continue the fork.
    """
    from voyager_lite import api
    from voyager_lite.cli.display import summary
    from voyager_lite.store import Journal

    if unset:
        _check_unset(run, unset)
    api.fork(**_keywords(context))
    with Journal(new) as journal:
        echo(summary(journal))


@app.command()
def status(folder: options.RunFolder, as_json: options.Json = False) -> None:
    """Show where a run stands, even while it is running."""
    from voyager_lite.cli.display import summary
    from voyager_lite.store import Journal

    with Journal(folder) as journal:
        if as_json:
            echo(json.dumps({"live": journal.is_live(), **vars(journal.status())}, indent=2))
        else:
            echo(summary(journal))


@app.command()
def compare(
    folders: Annotated[list[Path], Argument(metavar="RUN...", help="Run folders.")],
    measure: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A measure, milestone or item to show instead of the usual ones. Repeatable.",
        ),
    ] = None,
    out: Annotated[Path, Option(metavar="FILE.png", help="The figure to write.")] = Path(
        "compare.png"
    ),
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Compare single runs, in a table and a figure."""
    from voyager_lite.lab import compare as lab
    from voyager_lite.parsing.names import tidy
    from voyager_lite.store.outputs import write_file

    if out.suffix.lower() != ".png":
        raise BadInput(f"the figure is a PNG, so --out must end in .png, which {out} does not")
    runs = lab.read_runs(folders, [tidy(name) for name in measure or ()])
    if as_json:
        echo(json.dumps([run.as_json() for run in runs], indent=2))
    else:
        echo(options.aligned(lab.rows(runs)))
    write_file(out, lab.figure(runs), lab.is_our_figure, force)
    echo(f"Wrote {out}.", err=True)


def _check_unset(folder: Path, parameters: list[str]) -> None:
    from voyager_lite.store import Journal

    with Journal(folder) as journal:
        known = ["temperature", *journal.settings().request]
    for name in parameters:
        if name not in known:
            raise BadInput(f"--unset {name}: the run can unset only {', '.join(known)}")


def _keywords(context: Context) -> dict[str, Any]:
    """The options that were given, as the API takes them."""
    typed = dict(context.params)
    typed["request"] = options.request_of(typed["request"], typed.pop("unset", None))
    typed |= options.plugins_of(typed.pop("plugin"))
    return options.given(**typed)


def _work(call: Callable[..., "Status"], folder: Path, context: Context) -> None:
    from voyager_lite.cli.display import watched

    keywords = _keywords(context)
    with watched(folder) as watch:
        ended = call(**keywords | {"run": folder, "watch": watch})
    if ended.features and not ended.solved:
        raise Exit(1)
