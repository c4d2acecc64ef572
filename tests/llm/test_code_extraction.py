import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.glade import CHOP, SAW
from voyager_lite.llm.code_extraction import program_in
from voyager_lite.llm.replies import Unusable
from voyager_lite.parsing.programs import MAX_SOURCE
from voyager_lite.store import Reply

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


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
        f"```python\n{CHOP}```".replace("\n", "\r"),
        f"````python title='chop.py'\n{CHOP}````",
        f"Here: ```python\n{CHOP.rstrip()}```",
        f"In one ```python block:\n```python\n{CHOP}```",
        f"I use ```bot.mine()```\n```python\n{CHOP}```",
        f"```python\n{CHOP}```\n<reasoning>Trees give logs.</reasoning>",
        f"[THINK]def no(bot): ...[/THINK]{CHOP}",
        f"```python\ndef chop(bot:\n```\nI mean:\n```python\n{CHOP}```",
        f"```python\n{CHOP}\nresult = chop(bot)\nprint(result)\n```",
        f"```python\n{CHOP}\nif __name__ == '__main__':\n    chop(bot)\n```",
        f"```python\n{CHOP}```\nThe key line:\n```python\nleft = count - 1\n```",
        f"```python\n# I could\nwhile True:\n    bot.mine('x')\n```\n```python\n{CHOP}```",
        f"```\n# Plan\n```\n{CHOP}",
        f'Sure: {{"plan": "Chop.", "code": {json.dumps(CHOP)},}} Enjoy!',
        f"```json\n{json.dumps({'program': f'```python{chr(10)}{CHOP}```'}, indent=2)}\n```",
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


def test_a_block_that_was_never_closed_ends_where_the_next_begins():
    assert found(f"```python\n{CHOP}```python\n{SAW}```") == f"{CHOP}\n\n{SAW}"


def test_a_reply_past_the_limit_is_refused_and_not_run_in_part():
    with pytest.raises(Unusable, match="longer than 100,000"):
        found(CHOP + "    bot.wait(1)\n" * MAX_SOURCE)
    assert found(f"<think>{'hm ' * MAX_SOURCE}</think>{CHOP}") == CHOP


@pytest.mark.parametrize(
    "piece",
    ["`", "~", "```\n", "<think>", "(", "[", " ", "\n", '"code": [', '"code": "', "x = 1\n.\n"],
)
def test_a_reply_that_repeats_itself_up_to_the_limit_is_refused(piece):
    with pytest.raises(Unusable):
        found("x" + piece * (MAX_SOURCE // len(piece) - 1))


PROSE = st.lists(
    st.sampled_from(["Here is my plan.", "1. Find a `tree`.", "**Note:** def is a keyword", ""]),
    max_size=3,
).map(lambda lines: "".join(f"{line}\n" for line in lines))
LINES = st.sampled_from(
    ['bot.mine("tree")', "# ~~~~~~", 'bot.say("```x``` é")', "# Give up: never", "d = {1: [2]}", ""]
)
PROGRAMS = st.lists(LINES, max_size=5).map(
    lambda lines: "def f(bot):\n" + textwrap.indent("\n".join([*lines, "return\n"]), "    ")
)
THOUGHTS = st.sampled_from(["", f"<think>```python\n{SAW}```</think>", f"{SAW}</Thinking>\n"])
FENCES = st.sampled_from([("```python", "```"), ("```", "```"), ("~~~py", "~~~"), ("````", "````")])


@seeded
@given(PROGRAMS, THOUGHTS, PROSE, PROSE, st.none() | FENCES, st.sampled_from(["\n", "\r\n"]))
def test_a_program_comes_back_unchanged_from_any_wrapping(code, thought, before, after, fence, end):
    block = f"{fence[0]}\n{code}{fence[1]}\n" if fence else code
    assert found(f"{thought}{before}{block}{after}".replace("\n", end)) == code


@seeded
@given(PROGRAMS, PROSE, FENCES, st.data())
def test_a_program_that_was_cut_off_anywhere_is_never_run(code, before, fence, data):
    opened = f"{before}{fence[0]}\n{code}"
    with pytest.raises(Unusable, match="cut off"):
        found(opened[: data.draw(st.integers(0, len(opened)))], cut_off=True)


PIECES = [CHOP, "```", "```python\n", "\n", "<think>", "</think>", "\0", "def ", "(", "x = ", " "]
PIECES += ["bot.", '"code": "', '"', "\\", "\r", "\f", "\ud800", "~~~", ";"]


@seeded
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14), st.booleans())
def test_any_text_gives_a_program_or_a_short_reason(pieces, cut_off):
    try:
        assert "(bot" in found("".join(pieces), cut_off)
    except Unusable as reason:
        assert len(str(reason)) < 100
