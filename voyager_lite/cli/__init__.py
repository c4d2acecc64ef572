"""The command line: arguments in, text out. Each module holds one group of commands.

A command imports what it needs when it is called, which keeps `--help` and `status` quick.
"""

import io
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from voyager_lite.cli import (
    bench,
    challenges,
    dataset,
    knowledge,
    lab,
    mcp,
    play,
    programs,
    rules,
    runs,
    skills,
    view,
)
from voyager_lite.errors import BadInput, Stopped

BAD_INPUT, STOPPED = 2, 3

app = typer.Typer(
    help="A Minecraft-style open world, and an agent that keeps learning in it.",
    epilog="The exit status is 0 when done, 1 for a failed program or an unfinished job, 2 for bad "
    "input, 3 for a stop that can be resumed, and 130 for an interruption.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(runs.app)
app.add_typer(programs.app)
app.add_typer(challenges.app)
app.add_typer(knowledge.app)
app.add_typer(lab.app)
app.add_typer(bench.app)
app.add_typer(dataset.app)
app.add_typer(view.app)
app.add_typer(play.app)
app.add_typer(mcp.app)
app.add_typer(skills.app, name="skills")
app.add_typer(rules.app, name="rules")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"voyager-lite {version('voyager-lite')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command, and exit with its status. Typer turns Ctrl-C into 130."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe lacks most characters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="voyager-lite")
    except BadInput as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(BAD_INPUT)
    except Stopped as error:
        typer.echo(f"Stopped: {error}. Nothing is lost.", err=True)
        sys.exit(STOPPED)
