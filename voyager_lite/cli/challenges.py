"""`challenges`, and what `try --challenge` does."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Typer, echo

from voyager_lite.cli import options

if TYPE_CHECKING:
    from voyager_lite.records import Program
    from voyager_lite.settings import Settings
    from voyager_lite.trials import Trial
    from voyager_lite.world.challenges.catalogue import Family

app = Typer()


@app.command("challenges")
def list_challenges(
    name: Annotated[
        str | None, Argument(metavar="[NAME|FILE]", help="A family, or a family's .py file.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the families of challenges by group, or the levels of one family."""
    from voyager_lite.world.challenges.catalogue import GROUPS, builtin_names, family
    from voyager_lite.world.rules.mechanics import LEVELS

    wanted = builtin_names() if name is None else [name]
    families = sorted(map(family, wanted), key=lambda each: GROUPS.index(each.group))
    if as_json:
        rows = [
            {
                "name": each.name,
                "group": each.group,
                "levels": LEVELS,
                "description": each.description,
                "level_descriptions": each.levels,
            }
            for each in families
        ]
        echo(json.dumps(rows, indent=2))
        return
    if name is not None:
        _show_levels(families[0], name)
        return
    width = max(len(each.name) for each in families)
    for group in GROUPS:
        echo(group.capitalize())
        for each in families:
            if each.group == group:
                echo(f"  {each.name:{width}}  {each.description}")
    echo(f"\nEach has levels 1 to {LEVELS}: voyager-lite try FILE.py --challenge NAME --level N")
    echo("To see what each level asks: voyager-lite challenges NAME")


def _show_levels(family: "Family", typed: str) -> None:
    echo(f"{family.name} ({family.group}): {family.description}")
    for level, description in enumerate(family.levels, 1):
        echo(f"  {level}. {description}")
    if not family.levels:
        echo("Its docstring does not have a numbered line for each level.")
    echo(f"\nTo try one: voyager-lite try FILE.py --challenge {typed} --level N")


def try_challenge(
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
    from voyager_lite.world.challenges.catalogue import read_challenge

    rules = load_rules(settings.rules)
    challenge = read_challenge(typed, level, rules.book)
    name = "+".join(f"{family.name}:{level}" for family, level in challenge)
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
        echo("\n".join(map(options.visible, shown.split("\n"))))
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
