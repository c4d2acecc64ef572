import random

import pytest

from tests.glade import CHOP
from voyager_lite.llm.curriculum import goal_in
from voyager_lite.llm.replies import Unusable, labelled, program_in
from voyager_lite.memory import Facts, Thing
from voyager_lite.records import Goal
from voyager_lite.roles import Knowledge
from voyager_lite.store import Reply


def found(text, cut_off=False):
    return program_in(Reply(1, "coder", "model", "", text, cut_off))


@pytest.mark.parametrize(
    "text",
    [
        f"```Python\n{CHOP}```".replace("\n", "\r\n"),
        f"\ufeff{CHOP}",
        f"~~~\n{CHOP}~~~",
        f"```python\n{CHOP}",
        f"I will write def no(bot): pass</think>{CHOP}",
        f"1. The code:\n   ```python\n   {CHOP.replace(chr(10), chr(10) + '   ')}```",
        f"```python\n{CHOP}\nchop(bot)\n```",
        f"Not:\n```python\nbot.mine('x')\n```\n```python\n{CHOP}```\n```\nchop(bot, 2)\n```",
        f"```text\nStep 1: find a tree\n```\n```python\n{CHOP}```",
        f"Plan: fell a tree.\n{CHOP}Done!",
    ],
)
def test_only_the_program_is_taken(text):
    assert found(text) == CHOP


def test_constants_and_imports_in_a_block_of_their_own_are_kept():
    source = found(f"```python\nimport math\nN = 2\n```\nand\n```python\n{CHOP}```")
    assert source == f"import math\nN = 2\n\n\n{CHOP}"


def test_a_whole_program_is_used_even_if_the_prose_after_it_was_cut_off():
    assert found(f"```python\n{CHOP}```\nThis works by", cut_off=True) == CHOP


def test_bare_statements_become_a_function():
    text = 'Plan:\n- Mine.\n\n```python\nbot.explore("tree")\nbot.mine("tree")\n```'
    assert found(text) == 'def main(bot):\n    bot.explore("tree")\n    bot.mine("tree")\n'


def test_a_syntax_error_is_left_for_the_sandbox_to_name():
    assert found("```python\ndef f(bot):\n    bot.mine(\n```") == "def f(bot):\n    bot.mine(\n"


def test_any_text_gives_a_program_or_a_short_reason():
    pieces = [
        CHOP,
        "```",
        "```python\n",
        "\n",
        "<think>",
        "</think>",
        "\0",
        "def ",
        "(",
        "x = ",
        " ",
    ]
    for seed in range(500):
        text = "".join(random.Random(seed).choices(pieces, k=seed % 12))
        try:
            assert "(bot" in found(text, cut_off=seed % 5 == 0)
        except Unusable as reason:
            assert len(str(reason)) < 100


@pytest.mark.parametrize("line", ["Task: x", "**Task:** x", "### TASK: `x`", "2. Task 1: x"])
def test_a_label_is_found_in_any_markdown(line):
    assert labelled(f"The task: is this\n{line}\n", "task") == ["x"]


@pytest.mark.parametrize(
    ("line", "goal"),
    [
        ("Craft 4 Fine Planks.", Goal("get", "fine_planks", 4)),
        ("obtain a fine plank", Goal("get", "fine_planks")),
        ("Fine Planks", Goal("get", "fine_planks")),
        ("mine 3 trees", Goal("mine", "tree", 3)),
        ("mine 3 fine_planks", Goal("get", "fine_planks", 3)),
        ("use Fine Planks on trees", Goal("use", "tree", item="fine_planks")),
        ("reach layer 2", Goal("reach", "layer_2")),
        ("Build a hut, with a door.", Goal("other", "build a hut, with a door")),
    ],
)
def test_a_task_is_read_in_the_spelling_that_the_world_uses(line, goal):
    things = {"fine_planks": Thing("fine_planks", held=True), "tree": Thing("tree", "block")}
    assert goal_in(line, Knowledge(Facts(things=things))) == goal
