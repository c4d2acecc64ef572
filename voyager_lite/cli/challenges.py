"""`challenges`."""

import json
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Typer, echo

from voyager_lite.cli import options

if TYPE_CHECKING:
    from voyager_lite.world.challenges.catalogue import Family

app = Typer()


@app.command("challenges")
def list_challenges(
    name: Annotated[
        str | None, Argument(metavar="[NAME|FILE]", help="A family, or a family's .py file.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """List the families of challenges, or one family's levels."""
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
