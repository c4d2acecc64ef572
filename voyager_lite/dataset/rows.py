"""Examples as lines of JSON, in the conversational formats of Hugging Face's TRL."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from voyager_lite.dataset.examples import Example, RunExamples
from voyager_lite.dataset.past import PastJournal
from voyager_lite.errors import BadInput
from voyager_lite.llm.prompts import read_overrides
from voyager_lite.store import Journal
from voyager_lite.store.outputs import check_file, write_file

Row = dict[str, Any]


def write_dataset(
    runs: Sequence[Path],
    out: Path,
    only_passes: bool = False,
    pairs: bool = False,
    prompts: Path | None = None,
    force: bool = False,
) -> int:
    """Write the rows of some runs to a file, and return their number."""
    if only_passes and pairs:
        raise BadInput("give --passes or --pairs, not both: a pair has a failed round in it")
    check_file(out, _is_replaceable, force)
    for run in runs:  # refuse a wrong folder before any slow work
        Journal(run).close()
    distinct = {run.resolve(): run for run in runs}.values()
    rows = (row for run in distinct for row in rows_of(run, only_passes, pairs, prompts))
    lines = [_line(row) for row in rows]
    if not lines:  # `datasets` cannot load an empty file
        wanted = "passed round after a failed one" if pairs else "round to write"
        raise BadInput(f"these runs have no {wanted}, so {out} was not written")
    write_file(out, b"".join(lines), _is_replaceable, force)
    return len(lines)


def rows_of(
    run: Path, only_passes: bool = False, pairs: bool = False, prompts: Path | None = None
) -> Iterator[Row]:
    with PastJournal(run) as journal:
        source = RunExamples(journal, read_overrides(prompts) if prompts else {})
        examples = source.examples(only_passes)
        origin = {
            "run": run.resolve().name,
            "seed": source.status.seed,
            "rules": source.status.rules,
        }
        for row in _pairs(examples) if pairs else map(_chat, examples):
            yield row | origin


def _chat(example: Example) -> Row:
    messages = [*example.prompt, *_assistant(example)]
    return {"messages": messages, "reward": example.reward, **_about(example)}


def _pairs(examples: Iterable[Example]) -> Iterator[Row]:
    """A passed round against the failed round before it, under the passed round's prompt."""
    for failed, passed in pairwise(examples):
        first, second = failed.attempt, passed.attempt
        is_retry = (second.iteration, second.round) == (first.iteration + 1, first.round + 1)
        # The same program can fail and then pass, and that is no reason to prefer either reply.
        if is_retry and passed.reward > failed.reward and first.program != second.program:
            replies = {"chosen": _assistant(passed), "rejected": _assistant(failed)}
            yield {"prompt": passed.prompt, **replies, **_about(passed)}


def _assistant(example: Example) -> list[dict[str, str]]:
    return [{"role": "assistant", "content": example.reply}]


def _about(example: Example) -> Row:
    return {
        "author": example.author,
        "prompt_source": example.prompt_source,
        "goal": str(example.attempt.task.goal),
        "iteration": example.attempt.iteration,
        "round": example.attempt.round,
    }


def _line(row: Row) -> bytes:
    """Arrow refuses a lone surrogate, even an escaped one, so each becomes a question mark."""
    text = json.dumps(row, ensure_ascii=False).encode(errors="replace")
    return json.dumps(json.loads(text)).encode() + b"\n"


def _is_replaceable(old: bytes) -> bool:
    """A data set may have been filtered or labelled since, so only `--force` replaces one."""
    return not old
