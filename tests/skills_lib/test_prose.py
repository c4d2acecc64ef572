"""Taking the prose out of a skill leaves what it does as it was."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voyager_lite.records import Goal, Origin, Program
from voyager_lite.skills_lib import make_skill
from voyager_lite.skills_lib.prose import reads_error_messages, without_prose
from voyager_lite.skills_lib.scan import why_quarantine

#: Ways to build a message out of two others, A and B.
SHAPES = [
    "('some prose' + str(A) + str(B))",
    "('some prose %s %s' % (A, B))",
    "'some prose {} {b}'.format(A, b=B)",
    "'some prose'.join([str(A), str(B)])",
    "(A if step(0) else B)",
    "(A if step(1) else B)",
    "(step(0) or A)",
    "[A, *(step(n) for n in (7, 8))]",
]
PARTS = [
    "'some prose'",
    "step(2)",
    "step(3)",
    "f'some prose {step(4):{step(5)}}'",
    "{1: 2}[step(6)]",
]
STATEMENTS = [
    "print(A, B, sep='some prose')",
    "bot.say(A)",
    "raise ValueError(A)",
    "assert step(0), A",
    "assert step(1), A",
]


def filled(shapes, parts):
    return st.builds(
        lambda shape, a, b: shape.replace("A", a).replace("B", b),
        st.sampled_from(shapes),
        parts,
        parts,
    )


def skill_of(body, top=""):
    program = Program(f"{top}def gift(bot):\n    {body}\n")
    return make_skill(program, Goal("get", "log"), Origin("user"))


def behaviour(skill):
    steps = []
    names = {"step": lambda n: steps.append(n) or n, "print": lambda *_, **__: None}
    exec(skill.source, names)
    try:
        names["gift"](SimpleNamespace(say=names["print"]))
    except Exception as error:
        steps.append(type(error))
    return steps


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    filled(
        STATEMENTS, st.recursive(st.sampled_from(PARTS), lambda x: filled(SHAPES, x), max_leaves=4)
    )
)
def test_the_words_go_and_the_same_calls_and_errors_stay(statement):
    skill = skill_of(statement)
    clean = without_prose(skill)
    assert behaviour(clean) == behaviour(skill)
    assert "prose" not in clean.source


def test_a_print_of_the_skills_own_is_never_removed():
    clean = without_prose(skill_of("print(1)", top="def print(n): step(n)\n"))
    assert behaviour(clean) == [1]
    assert why_quarantine(clean, {"log"}) == "it uses `print`"


@pytest.mark.parametrize(
    ("handler", "reads"),
    [
        ("print('failed:', e, str(e))", False),
        ("return e.kind", False),
        ("raise ValueError(f'failed: {e}') from e", False),
        ("return e.args", True),
    ],
)
def test_only_code_that_acts_on_an_error_reads_its_message(handler, reads):
    skill = skill_of(f"try: step(1)\n    except Exception as e: {handler}")
    assert reads_error_messages(skill) is reads
