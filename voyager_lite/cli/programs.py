"""`try`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.cli.challenges import try_challenge
from voyager_lite.errors import BadInput

MOST_SEEDS = 100_000

app = Typer()

Challenge = Annotated[
    str | None,
    Option(metavar="NAME", help="A family, its file, a structure, or a dungeon such as A:2+B:3."),
]
Level = Annotated[int | None, Option(metavar="N", help="The challenge's level.  [default: 1]")]
Seeds = Annotated[
    int | None,
    Option(metavar="N", min=1, max=MOST_SEEDS, help="Instances, from --seed on.  [default: 1]"),
]
Rules = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE", help="The rulebook.  [default: overworld; survival in a challenge]"
    ),
]
Bot = Annotated[
    str | None,
    Option(metavar="basic|assisted", help="The Bot.  [default: assisted; basic in a challenge]"),
]


@app.command("try")
def try_program(
    file: Annotated[Path, Argument(metavar="FILE.py", help="Functions that take `bot`.")],
    seed: options.Seed = None,
    rules: Rules = None,
    bot: Bot = None,
    hints: options.Hints = None,
    library: options.Libraries = None,
    ticks: options.Ticks = None,
    challenge: Challenge = None,
    level: Level = None,
    seeds: Seeds = None,
    as_json: options.Json = False,
) -> None:
    """Run one program in a fresh world, or on instances of a challenge.

    Its entry is the last function whose first parameter is `bot`.
    """
    from voyager_lite import api
    from voyager_lite.parsing.programs import bot_functions, parse
    from voyager_lite.settings import settle
    from voyager_lite.trials import read_program

    settings = options.given(seed=seed, rules=rules, hints=hints, library=library, ticks=ticks)
    program = read_program(file)
    if challenge is not None:
        if ticks is not None:
            raise BadInput(
                "--ticks does not go with --challenge, since each room has its own limit."
            )
        wanted = settle(None, **{"rules": "survival"} | settings)
        level, bot = 1 if level is None else level, "basic" if bot is None else bot
        try_challenge(program, wanted, bot, challenge, level, seeds or 1, as_json)
        return
    if level is not None or seeds is not None or as_json:
        raise BadInput("--level, --seeds and --json go only with --challenge.")
    outcome = api.try_program(file, **settings, **options.given(bot=bot))
    *others, entry = (function.name for function in bot_functions(parse(program.source)))
    echo(f"Ran {entry}(bot)" + (", the last function that takes `bot`." if others else "."))
    for event in outcome.events:
        echo(event.text)
    echo(f"\nAfter {outcome.ticks:,} ticks:\n{outcome.after}")
    if outcome.failure:
        echo(f"\nThe program failed. {outcome.failure}")
        if outcome.failure.kind == "NameError" and not library:
            echo("To call skills, name the run or export that has them with --library DIR.")
        raise Exit(1)
