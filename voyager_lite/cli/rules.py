"""`voyager-lite rules`: check, show and generate rulebooks."""

import json
from typing import Annotated

import typer

from voyager_lite.parsing.names import suggestion

app = typer.Typer(help="Check, show and generate rulebooks.", no_args_is_help=True)

Source = Annotated[str, typer.Argument(metavar="NAME|FILE", help="A built-in rulebook or a file.")]


@app.command()
def check(
    rules: Annotated[
        str,
        typer.Argument(metavar="NAME|FILE", help="A rulebook, or a challenge family's .py file."),
    ] = "overworld",
) -> None:
    """Find the mistakes in a rulebook, or in a challenge family.

    For a rulebook, it also lists the items that cannot be obtained. For a family, it draws each
    level and runs the reference solutions.
    """
    if rules.lower().endswith(".py"):
        from voyager_lite.trials import check_family

        typer.echo(f"{rules}: no mistakes; {check_family(rules)}")
    else:
        _check_rulebook(rules)


def _check_rulebook(rules: str) -> None:
    from voyager_lite.world.challenges.checking import things_in_challenges
    from voyager_lite.world.challenges.drawing import with_layouts
    from voyager_lite.world.rules.check import lookalikes, never_met, unreachable
    from voyager_lite.world.rules.load import builtin_base, read_rulebook

    book = with_layouts(read_rulebook(rules))
    total, lost = len(book.item_names()), unreachable(book)
    typer.echo(f"{rules}: no mistakes; {total - len(lost)} of {total} items can be obtained.")
    for name in lost:
        typer.echo(f"unreachable: {name}")
    unmet = never_met(book, things_in_challenges(book) if book.mechanics else ())
    for name in unmet:
        nearest = suggestion(name, book.blocks.keys() - unmet, likeness=0.8)
        typer.echo(f"never appears: the block {name}.{nearest}")
    for name, like in lookalikes(book, builtin_base(rules) or book).items():
        typer.echo(f"new, but named like an old one: {name}. Did you mean {like}?")


@app.command()
def show(
    rules: Source = "overworld",
    as_json: Annotated[bool, typer.Option("--json", help="Print names as JSON.")] = False,
) -> None:
    """Print how to get each item, the earliest first."""
    from voyager_lite.world.rules.describe import contents, recipe_book
    from voyager_lite.world.rules.load import read_rulebook

    book = read_rulebook(rules)
    typer.echo(json.dumps(contents(book), indent=2) if as_json else recipe_book(book))


@app.command()
def generate(
    rename: Annotated[
        bool,
        typer.Option("--rename", help="Replace each word with an invented one, in every name."),
    ] = False,
    scramble: Annotated[
        bool,
        typer.Option("--scramble", help="Replace every whole name, so that none share a word."),
    ] = False,
    rewire: Annotated[
        bool, typer.Option("--rewire", help="Change most recipes, and any ranges and delays.")
    ] = False,
    grow: Annotated[int, typer.Option(metavar="N", help="Add N items in further tiers.")] = 0,
    seed: Annotated[
        int, typer.Option(metavar="N", help="The same seed gives the same variant.")
    ] = 0,
    rules: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="The rulebook to vary.")
    ] = "overworld",
) -> None:
    """Print a solvable variant of a rulebook, as TOML."""
    from voyager_lite.world.rules import generate as variants
    from voyager_lite.world.rules.load import read_rulebook, to_toml

    book = read_rulebook(rules)
    variant = variants.generate(
        book, rename=rename, scramble=scramble, rewire=rewire, grow=grow, seed=seed
    )
    typer.echo(to_toml(variant), nl=False)
