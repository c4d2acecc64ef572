"""`try`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.errors import BadInput
from voyager_lite.parsing.printable import printable

if TYPE_CHECKING:
    from voyager_lite.records import Program
    from voyager_lite.settings import Settings
    from voyager_lite.trials import Trial

MOST_SEEDS = 100_000

app = Typer()

Challenge = Annotated[
    str | None,
    Option(metavar="NAME", help="A family, its file, a structure, or rooms in a row: A:2+B:3."),
]
Level = Annotated[int | None, Option(metavar="N", help="The challenge's level.  [default: 1]")]
Seeds = Annotated[
    int | None,
    Option(metavar="N", min=1, max=MOST_SEEDS, help="How many, from --seed on.  [default: 1]"),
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
    """Run one program in a fresh world, or on a challenge.

    It calls the last function whose first parameter is `bot`, which can call the skills of any
    --library. Nothing is stored. The exit status is 1 if the program or any instance fails.
    """
    from voyager_lite.settings import settle
    from voyager_lite.trials import read_program

    settings = options.given(seed=seed, rules=rules, hints=hints, library=library, ticks=ticks)
    program = read_program(file)
    if challenge is None:
        if level is not None or seeds is not None or as_json:
            raise BadInput("--level, --seeds and --json go only with --challenge.")
        _try_in_open_world(program, settle(None, **settings, **options.given(bot=bot)))
        return
    if ticks is not None:
        raise BadInput("--ticks does not go with --challenge, since each room has its own limit.")
    wanted = settle(None, **{"rules": "survival"} | settings)
    level, bot = 1 if level is None else level, "basic" if bot is None else bot
    _try_challenge(program, wanted, bot, challenge, level, seeds or 1, as_json)


def _try_in_open_world(program: "Program", settings: "Settings") -> None:
    """Run a program in a fresh world, and print what happened. Exit 1 if it fails."""
    from voyager_lite.parsing.programs import bot_functions, parse
    from voyager_lite.sandbox import Sandbox
    from voyager_lite.store.exports import gather
    from voyager_lite.wiring.worlds import WorldEnvironment
    from voyager_lite.world import load_rules

    library = gather(settings.library).library
    with Sandbox() as sandbox:
        environment = WorldEnvironment.of(settings, sandbox, load_rules(settings.rules))
        outcome = environment.start(settings.seed).perform(program, library)
    *others, entry = (function.name for function in bot_functions(parse(program.source)))
    echo(f"Ran {entry}(bot)" + (", the last function that takes `bot`." if others else "."))
    for event in outcome.events:
        echo(printable(event.text))
    echo(f"\nAfter {outcome.ticks:,} ticks:\n{outcome.after}")
    if outcome.failure:
        echo(printable(f"\nThe program failed. {outcome.failure}"))
        if outcome.failure.kind == "NameError" and not settings.library:
            echo("To call skills, name the run or export that has them with --library DIR.")
        raise Exit(1)


def _try_challenge(
    program: "Program",
    settings: "Settings",
    bot: str,
    typed: str,
    level: int,
    seeds: int,
    as_json: bool,
) -> None:
    """Run a program on instances of a challenge, from `settings.seed` on. Exit 1 if any fails."""
    from voyager_lite.sandbox import Sandbox
    from voyager_lite.store.exports import gather
    from voyager_lite.trials import try_instance
    from voyager_lite.world import World, load_rules
    from voyager_lite.world.challenges.catalogue import challenge_name, read_challenge

    rules = load_rules(settings.rules)
    challenge = read_challenge(typed, level, rules.book)
    name = challenge_name(challenge)
    skills = gather(settings.library).library.sources(program.source)
    results: list[dict[str, Any]] = []
    shown, passed = "", 0
    with Sandbox() as sandbox:
        for seed in range(settings.seed, settings.seed + seeds):
            world = World(rules, seed, hints=settings.hints, bot=bot, challenge=challenge)
            goal = f"{world.bot.goal()}\nIt allows {world.ticks_allowed:,} ticks."
            trial = try_instance(program, world, sandbox, skills)
            # The first instance is shown, unless a later one is the first to fail.
            if not results or (passed == len(results) and not trial.passed):
                shown = _feedback(trial, goal, str(world.observe()))
            results.append(_result(trial))
            passed += trial.passed
    failed = next((result["seed"] for result in results if not result["passed"]), None)
    ticks = sum(result["ticks"] for result in results)
    if as_json:
        progress = sum(result["progress"] for result in results) / seeds
        totals = {"passed": passed, "tried": seeds, "ticks": ticks, "progress": progress}
        more = {"challenge": name, "first_failing_seed": failed, "instances": results}
        echo(json.dumps(totals | more, indent=2))
    else:
        echo(printable(shown))
        first = "" if failed is None else f" The first failing seed is {failed}."
        echo(f"\nPassed {passed:,} of {seeds:,} of {name}, in {ticks:,} ticks.{first}")
    if failed is not None:
        raise Exit(1)


def _result(trial: "Trial") -> dict[str, Any]:
    fields = {name: getattr(trial, name) for name in ("seed", "passed", "progress", "ticks")}
    return fields | {"failure": trial.failure and str(trial.failure)}


def _feedback(trial: "Trial", goal: str, after: str) -> str:
    parts = [f"Seed {trial.seed}. {goal}", "\n".join(event.text for event in trial.events)]
    if not trial.passed:
        ending = f"The program failed. {trial.failure}" if trial.failure else "The program ended."
        parts += [f"After {trial.ticks:,} ticks:\n{after}", ending]
        parts.append(f"The challenge was not passed; its progress was {trial.progress:.0%}.")
    return "\n\n".join(filter(None, parts))
