"""`skills list`, `show`, `search` and `export`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.errors import BadInput
from voyager_lite.names import match, suggestion

if TYPE_CHECKING:
    from voyager_lite.roles import Knowledge
    from voyager_lite.skills_lib import Skill

app = Typer(help="Read, search and export a skill library.", no_args_is_help=True)
Source = Annotated[Path, Argument(metavar="DIR", help="A run folder or an export.")]


@app.command("list")
def list_skills(folder: Source, as_json: options.Json = False) -> None:
    """List the skills."""
    _print(list(_knowledge(folder).library.skills.values()), as_json)


@app.command()
def show(folder: Source, name: Annotated[str, Argument(metavar="NAME")]) -> None:
    """Print a skill's code, under what it was verified with."""
    skills = _knowledge(folder).library.skills
    found = match(name, skills)
    if found is None:
        raise BadInput(f"{folder} has no skill called {name}.{suggestion(name, skills)}")
    skill = skills[found]
    origin = skill.origin
    notes = {
        "version": f"{skill.version}, by {origin.source} at iteration {origin.iteration}",
        "goal": str(skill.goal),
        "arguments": ", ".join(f"{key}={value!r}" for key, value in skill.arguments.items()),
        "layer": str(skill.layer),
        "inventory": ", ".join(f"{count} {item}" for item, count in skill.inventory.items()),
        "calls": ", ".join(skill.calls),
    }
    for title, text in notes.items():
        echo(f"# {title}: {' '.join(text.split()) or 'none'}")
    echo(skill.source.rstrip())


@app.command()
def search(
    folder: Source,
    query: Annotated[list[str], Argument(metavar="QUERY", help="A task, in your own words.")],
    top: Annotated[int, Option(metavar="N", min=1, help="How many to give at most.")] = 5,
    as_json: options.Json = False,
) -> None:
    """Find the skills that fit a task, best first."""
    _print(_knowledge(folder).library.search(" ".join(query), top), as_json)


@app.command()
def export(
    folder: Source, out: Annotated[Path, Argument(metavar="OUT", help="A new or empty folder.")]
) -> None:
    """Write the skills and facts to a folder that --library takes."""
    from voyager_lite.store import exports

    knowledge = _knowledge(folder)
    exports.export(knowledge, out)
    skills, facts = knowledge.library.skills, knowledge.facts.entries
    echo(f"Wrote {len(skills)} skills and {len(facts)} facts to {out}")


def _knowledge(folder: Path) -> "Knowledge":
    from voyager_lite.store.exports import read_knowledge

    return read_knowledge(folder)


def _print(skills: Sequence["Skill"], as_json: bool) -> None:
    if as_json:
        echo(json.dumps([skill.name for skill in skills]))
        return
    width = max((len(skill.name) for skill in skills), default=0)
    lines = (f"{skill.name:{width}}  {' '.join(skill.description.split())}" for skill in skills)
    echo("\n".join(lines) or "No skills found.")
