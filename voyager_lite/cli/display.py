"""What a person sees of a run: the progress bar and the summary."""

import shlex
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from typer import echo

from voyager_lite.cli.highlights import highlights, may_have_highlights, structures
from voyager_lite.cli.tree import feature_tree
from voyager_lite.errors import BadInput, Stopped
from voyager_lite.llm.client import described
from voyager_lite.parsing.printable import one_line
from voyager_lite.parsing.streams import STREAM, stream_lines
from voyager_lite.records import Feature, Goal, Task, TaskRecord
from voyager_lite.store import Ending, Journal, Status

NEWEST_ITEMS = 8
#: For a run that has given no reason for stopping, by whether it is live.
_UNENDED = {
    True: "not yet: it is running",
    False: "it was killed, or it crashed",
    None: "not yet, as far as can be seen from here",
}


@contextmanager
def watched(folder: Path) -> Iterator[Callable[[Status, Task], None]]:
    """Show a bar on stderr while a run goes on, and its summary on stdout when it stops."""
    from tqdm import tqdm

    stack, bar, before, counts_items = ExitStack(), None, Status(), True

    def watch(status: Status, task: Task) -> None:
        nonlocal bar, before, counts_items
        if bar is None:  # not before, so that a refusal or a compile notice has the line to itself
            with Journal(folder) as journal:
                settings = journal.settings()
            total, counts_items = settings.iterations, not settings.challenges
            shape = "{n_fmt}/{total_fmt} |{bar:20}| {elapsed}{postfix}"
            bar = stack.enter_context(
                tqdm(
                    total=total,
                    initial=status.iterations,
                    bar_format=shape,
                    leave=False,
                    miniters=0,
                    mininterval=0.1 if sys.stderr.isatty() else 5,  # a log keeps every state
                )
            )
        elif sys.stderr.isatty() and may_have_highlights(before, status):
            with Journal(folder) as journal:
                for entry in journal.entries(before.iterations + 1):
                    for line in highlights(entry, status):
                        bar.write(f"{entry.attempt.iteration:>4}  {one_line(line)}", sys.stderr)
        before = status
        goal = " ".join(str(task.goal).split())
        job = f"{status.passing}/{status.features} features, " if status.features else ""
        spent = f", {_spending(status)}" if status.model_calls else ""
        items = f"{len(status.items)} items, " if counts_items else ""
        bar.set_postfix_str(f"{job}{items}{status.skills} skills{spent}: {goal}", False)
        bar.update(status.iterations - bar.n)

    def show_summary() -> None:
        with Journal(folder) as journal:
            echo(summary(journal))

    try:
        with stack:
            yield watch
    except (Stopped, KeyboardInterrupt):
        with suppress(BadInput, Stopped):  # it may have stopped before there was a run
            show_summary()
        raise
    show_summary()


def _spending(status: Status) -> str:
    cost = "cost unknown" if status.cost_usd is None else f"${status.cost_usd:.3f}"
    tokens = "tokens unknown" if status.tokens is None else f"{status.tokens:,} tokens"
    return f"{tokens}, {cost}"


def _inherited(status: Status) -> str:
    cost = "" if status.inherited_cost_usd is None else f" (${status.inherited_cost_usd:.3f})"
    return f"{status.inherited_calls} of those calls{cost} were paid for by its parent"


def _sent(status: Status, journal: Journal) -> str:
    temperature = journal.settings().temperature
    lines = (f"{model}: {described(sent, temperature)}" for model, sent in status.sent.items())
    return "\n".join(map(one_line, lines))


def _verdicts(status: Status) -> str:
    wrong = f"{status.false_accepts} false accepts, {status.false_rejects} false rejects"
    return f"{status.model_verdicts} checked against the world: {wrong}"


def _ticks(status: Status) -> str:
    played, rehearsed = f"{status.ticks:,} ticks", f"{status.rehearsal_ticks:,} in rehearsals"
    if status.practice_ticks:
        return f"{played}, {rehearsed}, and {status.practice_ticks:,} in practice"
    return f"{played}, and {rehearsed}"


def _next_commands(journal: Journal, status: Status, live: bool | None) -> Iterator[str]:
    """The commands that the user is likely to want next."""
    settings, folder = journal.settings(), shlex.quote(str(journal.folder))
    if status.skills:
        yield f"voyager-lite skills list {folder}"
    if settings.promotion == "human":
        yield f"voyager-lite skills list {folder} --reserve  # what awaits your approval"
    if status.iterations and not status.last_passed:
        yield f"voyager-lite history {folder}  # why the last attempt failed"
    if status.features:
        yield f"git -C {folder} log"
    is_spent = status.iterations >= settings.iterations and not status.solved
    if status.ended == Ending.ITERATIONS_DONE or (status.ended == Ending.FORKED and is_spent):
        yield f"voyager-lite resume {folder} --iterations {2 * status.iterations or 160}"
    elif status.ended == Ending.TICKS_SPENT:
        yield f"voyager-lite resume {folder} --max-ticks {2 * status.all_ticks or 100_000}"
    elif live and not status.ended:
        yield f"voyager-lite view {folder}"
    elif status.ended not in (Ending.NOTHING_LEFT, Ending.SOLVED):
        yield f"voyager-lite resume {folder}"


def summary(journal: Journal) -> str:
    live = journal.is_live()  # first, or a run that ends meanwhile would look killed
    status = journal.status()
    milestones = (
        f"{name} {'not reached' if when is None else f'at iteration {when}'}"
        for name, when in status.milestones.items()
    )
    newest = ", ".join(status.items[::-1][:NEWEST_ITEMS])
    changes = ", ".join(map(str, journal.rule_changes()))
    features = journal.shelf("features", Feature) if status.features else {}
    rows = {
        "Features": feature_tree(features),  # first, since it can be long
        "Run": str(journal.folder),
        "Forked": "\n".join(one_line(fork.described(fork.parent)) for fork in journal.forks()),
        "World": f"{status.rules}, seed {status.seed}, {status.hints} hints",
        "Rules": changes and f"changed after iteration {changes}",
        "Coder": status.coder,
        "Ended": status.ended or _UNENDED[live],
        "Iterations": f"{status.iterations} ({_ticks(status)})",
        "Challenges": "",
        "Milestones": "\n".join(milestones),
        "Structures": "\n".join(structures(journal)),
        "Items": textwrap.fill(f"{len(status.items)}{newest and f' (newest: {newest})'}", 80),
        "Skills": f"{status.skills} ({status.skills_calling_skills} call other skills)",
        "Model": f"{status.model_calls} calls, {_spending(status)}" if status.model_calls else "",
        "Inherited": _inherited(status) if status.inherited_calls else "",
        "Sent": _sent(status, journal),
        "Verdicts": _verdicts(status) if status.model_verdicts else "",
        "Blocked by": textwrap.fill(status.obstacle, 80),
        "Digest": status.digest,
        "Next": "\n".join(_next_commands(journal, status, live)),
    }
    if journal.settings().challenges:  # they leave the run's own world as it was
        tasks, stream = journal.shelf("tasks", TaskRecord), stream_lines(journal.file(STREAM))
        records = (tasks.get(Goal("pass", name).key) for name in stream)
        passed = sum(bool(record and record.passes) for record in records)
        rows |= {"Milestones": "", "Items": "", "Challenges": f"{passed} of {len(stream)} passed"}
    return "\n".join(
        f"{title:12}{textwrap.indent(text, ' ' * 12).lstrip()}"
        for title, text in rows.items()
        if text
    )
