"""`history` and `consolidate`."""

import json
from typing import Annotated

from typer import Argument, Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.parsing.printable import one_line

app = Typer()


@app.command()
def history(
    folder: options.RunFolder,
    query: Annotated[
        list[str] | None, Argument(metavar="[QUERY]", help="Words to look for.")
    ] = None,
    top: Annotated[int, Option(metavar="N", min=1, help="The most attempts to show.")] = 20,
    as_json: options.Json = False,
) -> None:
    """List a run's latest attempts, or search all of them."""
    from voyager_lite.parsing.streams import STREAM, stream_lines
    from voyager_lite.store import Journal

    with Journal(folder) as journal:
        stream = stream_lines(journal.file(STREAM)) if journal.settings().challenges else {}
        if query:
            earlier, changes = 0, []
            entries = journal.search(" ".join(query), top, exact_first=True)
        else:
            earlier, changes = max(0, journal.status().iterations - top), journal.rule_changes()
            entries = journal.entries(first=earlier + 1)
    challenges = {name: line for name, (_, line) in stream.items()}
    rows = [
        {
            "iteration": entry.attempt.iteration,
            "goal": str(entry.attempt.task.goal),
            "challenge": challenges.get(entry.attempt.task.goal.name),
            "passed": entry.attempt.verdict.passed,
            "replayed": entry.light,
            "critique": entry.attempt.verdict.critique,
        }
        for entry in entries
    ]
    if as_json:
        echo(json.dumps(rows, indent=2))
        return
    if earlier:
        echo(f"{earlier} earlier attempts are left out; --top shows more.", err=True)
    for row in rows:
        result = "passed" if row["passed"] else "failed"
        task = f"{row['goal']} ({row['challenge']})" if row["challenge"] else str(row["goal"])
        task = f"{task} (replayed)" if row["replayed"] else task
        line = f"{task}: {row['critique']}" if row["critique"] else task
        echo(f"{row['iteration']:>5}  {result}  {one_line(line)[:160]}")
        if row["iteration"] in changes:
            echo("       the rules were changed")
    if not rows:
        echo("No attempts found.")


@app.command()
def consolidate(folder: options.RunFolder) -> None:
    """Merge near-duplicate skills, and archive what is unused. Nothing is deleted."""
    from voyager_lite.lifecycle import consolidation
    from voyager_lite.store.writer import Store

    with Store(folder) as store:
        done = consolidation.consolidate(store)
        store.report(store.status.ended)
    echo(
        f"Active skills: {done.before} before, {done.after} after. "
        f"{done.families} families hold {done.merged} skills; "
        f"{done.set_aside} skills and {done.lessons_archived} lessons were set aside."
    )
