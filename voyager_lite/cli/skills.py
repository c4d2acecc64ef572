"""`skills`: reading, reviewing and exporting what an agent has learned."""

import json
from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import match, suggestion
from voyager_lite.parsing.printable import one_line, printable

if TYPE_CHECKING:
    from voyager_lite.lifecycle.approval import Action
    from voyager_lite.memory.ladder import Evidence
    from voyager_lite.roles import Knowledge
    from voyager_lite.skills_lib import Skill

app = Typer(help="Read, review and export skills and lessons.", no_args_is_help=True)
Source = Annotated[Path, Argument(metavar="DIR", help="A run folder or an export.")]
Names = Annotated[list[str], Argument(metavar="NAME...", help="Skills or lessons.")]


@app.command("list")
def list_skills(
    folder: Source,
    reserve: Annotated[
        bool, Option("--reserve", help="List the inactive skills instead, with the reasons.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """List the active skills."""
    knowledge = _knowledge(folder)
    _print_skills(
        list((knowledge.reserve if reserve else knowledge.library).skills.values()), as_json
    )
    if not (reserve or as_json):
        _mention_reserve(knowledge)


@app.command()
def lessons(folder: Source, as_json: options.Json = False) -> None:
    """List the lessons, with the standing and the rung of each."""
    found = _knowledge(folder).lessons.values()
    rows = [(each.name, each.standing, str(each.evidence.rung), each.text) for each in found]
    _print_table(("name", "standing", "rung", "text"), rows, as_json)


@app.command("map")
def capability_map(folder: options.RunFolder, as_json: options.Json = False) -> None:
    """Show each goal's rung (level of mastery) and its evidence."""
    found = sorted(_knowledge(folder).capabilities.values(), key=lambda each: -each.evidence.rung)
    rows = [
        (c.goal.key, str(c.evidence.rung), "agenda" if c.on_agenda else "", str(c.evidence))
        for c in found
    ]
    _print_table(("goal", "rung", "agenda", "evidence"), rows, as_json)


@app.command()
def show(
    folder: Source, name: Annotated[str, Argument(metavar="NAME", help="A skill or a lesson.")]
) -> None:
    """Print a skill or a lesson, with its evidence."""
    knowledge = _knowledge(folder)
    library, reserve = knowledge.library, knowledge.reserve
    known = {*library.skills, *library.named, *reserve.named, *knowledge.lessons}
    found = match(name, known)
    if found is None:
        raise BadInput(f"{folder} has no skill called {name}.{suggestion(name, known)}")
    if lesson := knowledge.lessons.get(found):
        source = f"{lesson.origin.source} at iteration {lesson.origin.iteration}"
        _print_comments(standing=lesson.standing, source=source, **_mastery(lesson.evidence))
        echo(one_line(lesson.text))
    for skill in filter(None, (library.get(found), reserve.get(found))):
        origin, capability = skill.origin, knowledge.capabilities.get(skill.goal.key)
        standing = [skill.standing, skill.note, "pinned" if skill.pinned else ""]
        standing.append("not rehearsed yet" if skill.unrehearsed else "")
        _print_comments(
            version=f"{skill.version}, by {origin.source} at iteration {origin.iteration}",
            standing=", ".join(filter(None, standing)),
            **_mastery(capability.evidence if capability else None),
            goal=str(skill.goal),
            arguments=", ".join(f"{key}={value!r}" for key, value in skill.arguments.items()),
            layer=str(skill.layer),
            inventory=", ".join(f"{count} {item}" for item, count in skill.inventory.items()),
            called=", ".join(skill.calls),
        )
        echo(printable(skill.source.rstrip()))


@app.command()
def search(
    folder: Source,
    query: Annotated[list[str], Argument(metavar="QUERY", help="A task, in your own words.")],
    top: Annotated[int, Option(metavar="N", min=1, help="The most results to show.")] = 5,
    as_json: options.Json = False,
) -> None:
    """Find the skills that fit a task, best first."""
    _print_skills(_knowledge(folder).library.search(" ".join(query), top), as_json)


@app.command()
def approve(
    folder: options.RunFolder,
    names: Annotated[
        list[str] | None, Argument(metavar="NAME...", help="Skills or lessons.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Approve all that is pending.")] = False,
) -> None:
    """Approve skills or lessons for use. The run may be live."""
    if bool(names) == everything:
        raise BadInput("give either names or --all")
    _decide(folder, "approve", names)


@app.command()
def reject(
    folder: options.RunFolder,
    names: Names,
    reason: Annotated[
        str, Option(metavar="TEXT", help="A reason that is given twice becomes a lesson.")
    ] = "",
) -> None:
    """Keep skills or lessons out of use. The run may be live."""
    _decide(folder, "reject", names, reason)


@app.command()
def pin(
    folder: options.RunFolder,
    names: Names,
    off: Annotated[bool, Option("--off", help="Unpin them.")] = False,
) -> None:
    """Keep skills from consolidation, or lessons in MEMORY.md."""
    _decide(folder, "unpin" if off else "pin", names)


@app.command()
def export(
    folder: Source,
    out: Annotated[Path, Argument(metavar="OUT", help="A new or empty folder.")],
    force: Annotated[
        bool, Option("--force", help="Replace skills/, facts.json and lessons.json in OUT.")
    ] = False,
) -> None:
    """Write verified skills, facts and lessons, for --library."""
    from voyager_lite.store import exports
    from voyager_lite.wiring.verified_export import read_verified

    knowledge = read_verified(folder)
    exports.export(knowledge, out, force)
    skills, facts = exports.passed_on(knowledge), knowledge.facts.entries
    echo(f"Wrote {len(skills)} skills and {len(facts)} facts to {out}")
    _mention_reserve(knowledge, "Left out", but={skill.name for skill in skills})


def _knowledge(folder: Path) -> "Knowledge":
    from voyager_lite.store.exports import read_knowledge

    return read_knowledge(folder)


def _decide(folder: Path, action: "Action", names: list[str] | None, reason: str = "") -> None:
    from voyager_lite.lifecycle.approval import decide

    entries, applied = decide(folder, action, names, reason)
    when = "done" if applied else "the live run will do so before its next iteration"
    echo(one_line(f"{action.capitalize()} {', '.join(entries) or 'nothing'}: {when}."))
    if applied:
        _mention_reserve(_knowledge(folder))


def _mention_reserve(
    knowledge: "Knowledge", title: str = "Not active", but: Container[str] = ()
) -> None:
    skills = knowledge.reserve.named.values()
    standings = Counter(skill.standing for skill in skills if skill.name not in but)
    if standings:
        counts = ", ".join(f"{count} {standing}" for standing, count in sorted(standings.items()))
        echo(f"{title}: {counts}. `skills list --reserve` tells why.", err=True)


def _mastery(evidence: "Evidence | None") -> dict[str, str]:
    return {"rung": str(evidence.rung), "evidence": str(evidence)} if evidence else {"evidence": ""}


def _print_comments(**notes: str) -> None:
    for title, text in notes.items():
        echo(f"# {title}: {one_line(text) or 'none'}")


def _print_skills(skills: Sequence["Skill"], as_json: bool) -> None:
    if as_json:
        echo(json.dumps([skill.name for skill in skills]))
        return
    rows = [
        (s.name, f"{s.description} (pinned)" if s.pinned else s.description)
        if s.standing == "active"
        else (s.name, s.standing, s.note)
        for s in skills
    ]
    echo(options.aligned(rows) or "No skills found.")


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[str]], as_json: bool) -> None:
    if as_json:
        echo(json.dumps([dict(zip(columns, row, strict=True)) for row in rows], indent=2))
    else:
        echo(options.aligned(rows) or "None yet.")
