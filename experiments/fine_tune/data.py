"""Step 2: the training examples, from `voyager-lite dataset` with the short prompt."""

import json
import re
from pathlib import Path

from voyager_lite.dataset.rows import Row, write_dataset
from voyager_lite.envs.tasks import goals_of
from voyager_lite.world import load_rules

PROMPTS = Path(__file__).with_name("prompts")
#: In characters. Longer programs cost much to train on, and mostly write skills out again.
LONGEST_REPLY = 620


def prepare(out: Path) -> None:
    runs = sorted((out / "runs").iterdir())
    write_dataset(runs, out / "passes.jsonl", only_passes=True, prompts=PROMPTS, force=True)
    select(out)


def select(out: Path) -> None:
    rows = [json.loads(line) for line in (out / "passes.jsonl").read_text().splitlines()]
    held_out = {goal.name for goal in goals_of(load_rules("overworld"), "test")}
    usable = (row for row in rows if is_learnable(row) and not gives_away(row, held_out))
    kept = {str(row["messages"]): row for row in usable}.values()
    (out / "train.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in kept))
    print(f"Kept {len(kept):,} of {len(rows):,} passed rounds.")


def is_learnable(row: Row) -> bool:
    """The learner can call any skill, but a model should call only those that its prompt lists."""
    _, prompt, reply = (message["content"] for message in row["messages"])
    called = set(re.findall(r"(\w+)\(bot\b", reply))
    known = {*re.findall(r"\w+", prompt), *re.findall(r"def (\w+)", reply)}
    return len(reply) <= LONGEST_REPLY and called <= known


def gives_away(row: Row, held_out: set[str]) -> bool:
    """Whether a row asks for a held-out item, shows its recipe, or makes it."""
    text = "\n".join(message["content"] for message in row["messages"])
    named = re.findall(
        r'(?:^Task: get \d+ |^craft |^smelt |bot\.craft\("|bot\.smelt\(")(\w+)', text, re.M
    )
    return not held_out.isdisjoint(named)
