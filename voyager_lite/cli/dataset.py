"""`dataset`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

app = Typer()


@app.command()
def dataset(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Run folders.")],
    out: Annotated[Path, Option(metavar="FILE.jsonl", help="The file to write.")],
    passes: Annotated[bool, Option("--passes", help="Keep only the rounds that passed.")] = False,
    pairs: Annotated[
        bool, Option("--pairs", help="Write pairs of a failed and a passed round, as for DPO.")
    ] = False,
    prompts: Annotated[
        Path | None, Option(metavar="DIR", help="Rebuild each prompt with these templates.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Export runs as training data for a language model.

    Each line is a chat in JSON: the coder's prompt, its reply and the reward.
    """
    from voyager_lite.dataset.rows import write_dataset

    rows = write_dataset(runs, out, passes, pairs, prompts, force)
    echo(f"Wrote {rows:,} {'row' if rows == 1 else 'rows'} to {out}.")
