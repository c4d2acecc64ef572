"""`try`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Typer, echo

from voyager_lite.cli import options

app = Typer()


@app.command("try")
def try_program(
    file: Annotated[Path, Argument(metavar="FILE.py", help="Functions that take `bot`.")],
    seed: options.Seed = None,
    rules: options.Rules = None,
    hints: options.Hints = None,
    library: options.Libraries = None,
    ticks: options.Ticks = None,
) -> None:
    """Run one program in a fresh world.

    Its entry is the last function whose first parameter is `bot`.
    """
    from voyager_lite import api
    from voyager_lite.parsing.files import read_text
    from voyager_lite.parsing.programs import MAX_SOURCE, bot_functions, parse

    settings = options.given(seed=seed, rules=rules, hints=hints, library=library, ticks=ticks)
    outcome = api.try_program(file, **settings)
    *others, entry = (f.name for f in bot_functions(parse(read_text(file, MAX_SOURCE))))
    echo(f"Ran {entry}(bot)" + (", the last function that takes `bot`." if others else "."))
    for event in outcome.events:
        echo(event.text)
    echo(f"\nAfter {outcome.ticks:,} ticks:\n{outcome.after}")
    if outcome.failure:
        echo(f"\nThe program failed. {outcome.failure}")
        if outcome.failure.kind == "NameError" and not library:
            echo("To call skills, name the run or export that has them with --library DIR.")
        raise Exit(1)
