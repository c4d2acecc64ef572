"""Ordinary Python runs, skills call each other, and errors are fit to be fixed from."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voyager_lite.records import Failure, Program
from voyager_lite.sandbox import Sandbox

ORDINARY = [
    "need = {'a': 1}\nneed['a'] += 1\nprint(need)",
    "n: int = 1\nm: Unknown[int]\nn += 1\nprint(n)",
    "def _helper(__x):\n    print('deep', __x, sep='-')\n_helper(1)",
    "for k, (v, *w) in {'a': (1, 2, 3)}.items():\n    print(k, v, w)",
    "a, b = c = iter([1, 2])\nprint(a, b, list(c))",
    "import math, itertools as it\nprint(math.ceil(1.5), list(it.islice(it.count(), 2)))",
    "from collections import Counter\nprint(Counter('aab').most_common(1))",
    "from collections import namedtuple\nprint(namedtuple('P', 'x y')(1, 2)._replace(x=3))",
    "from typing import Dict, Optional\nT = Optional[Dict[str, int]]\nprint(1)",
    "import re, json\nprint(re.sub('(a)', r'\\1\\1', 'ab'), json.dumps([1]))",
    "import copy\nprint(copy.deepcopy({'a': [1]}))",
    "if (n := 3) > 2:\n    print(f'{n:>3} {n=}', '%d' % n)",
    "print('{0.real} {a[0]:{w}}'.format(1, a=[2], w=3), str.format('{}', 1))",
    "n = 0\ndef up():\n    nonlocal n\n    n += 1\nup()\nprint(n)",
    "match {'a': [1, -2]}:\n    case {'a': [int(real=x), -2 | None, *_], **r} if x: print(x)",
    "try:\n    1 / 0\nexcept Exception as e:\n    print(type(e).__name__, e.__class__.__name__)",
    "print(sorted({1, 3}, key=lambda x: -x), sum(x for x in range(4) if x), max(*[1, 2]))",
    "def g():\n    yield from (1, 2)\nprint(dict(zip(g(), 'ab')), type(1) is int)",
    "class Lost(Exception):\n    def __init__(self):\n        super().__init__('x')\n"
    "        self._n = 1\n        self._n += 1\nprint(Lost(), Lost()._n)",
    "class Box:\n    def __init__(self):\n        self.__n = 1\n        print(self.__n)\nBox()",
    "def told():\n    'What it does.'\nprint(told.__doc__)",
    "größe = printed = 2\nprint(größe, printed, hasattr(1, 'real'), getattr(1, 'no', None))",
]


@pytest.mark.parametrize("body", ORDINARY)
def test_ordinary_python_prints_what_plain_python_does(run, bot, body, capsys):
    namespace = {}
    exec("def main():\n    " + body.replace("\n", "\n    "), namespace)
    namespace["main"]()
    assert run(body).failure is None
    assert bot.said == capsys.readouterr().out.splitlines()


def test_the_entry_is_the_last_bot_function_and_gets_its_arguments(sandbox, bot):
    source = (
        "from __future__ import annotations\nK = 2\ndef first(bot): print('no')\n"
        "def last(bot, n=0): print([K * i for i in range(n)])\ndef other(x): pass\n"
        "if __name__ == '__main__':\n    first(None)\n"
    )
    assert sandbox.run(Program(source, {"n": 2}), bot).failure is None
    assert bot.said == ["[0, 2]"]


def test_skills_keep_their_helpers_private_and_their_calls_are_traced(run, bot):
    inner = "def _n(): return 1\ndef inner(bot): bot.mine('a', _n())"
    outer = "def _n(): return 2\ndef outer(bot):\n    for _ in range(_n()): inner(bot)"
    result = run("outer(bot)", top="def _n(): return 9\n", inner=inner, outer=outer, idle="(")
    assert bot.mined == [("a", 1)] * 2
    assert result.calls == (("main", "outer", 1), ("outer", "inner", 2))


def test_a_function_with_a_skills_name_replaces_it_for_every_caller(run, bot):
    skills = {"inner": "def inner(bot): print('old')", "outer": "def outer(bot): inner(bot)"}
    run("outer(bot)\ninner(bot)", top="def inner(bot): print('new')\n", **skills)
    run("outer(bot)", **skills)
    assert bot.said == ["new", "new", "old"]


def test_a_watcher_is_told_where_each_bot_call_is_made(sandbox, run, bot, monkeypatch):
    seen = []
    monkeypatch.setattr(sandbox, "watch", lambda frames: seen.append((frames, len(bot.mined))))
    assert run("bot.mine('a')\ndig(bot)", dig="def dig(bot):\n    bot.mine('b')").failure is None
    assert seen == [
        ([("<program>", "main", 2)], 0),
        ([("<program>", "main", 3), ("<skill dig>", "dig", 2)], 1),
    ]


def test_a_caught_refusal_tells_only_its_kind(run, bot):
    run("try:\n    bot.mine('hard')\nexcept ActionFailed as e:\n    print(e.kind, e, e.args)")
    assert bot.said == ["missing missing ('missing',)"]


def test_an_uncaught_refusal_has_its_message_and_frames(run):
    assert run("dig(bot)", dig="def dig(bot):\n    bot.mine('hard')").failure == Failure(
        "missing",
        "It takes a secret tool.",
        (("main", 2, "dig(bot)"), ("dig", 2, "bot.mine('hard')")),
    )


def test_the_end_of_the_attempt_cannot_be_swallowed(run, bot):
    body = "try:\n    bot.mine('fatal')\nexcept:\n    bot.mine('a')\nfinally:\n    return"
    assert run(body).failure == Failure(
        "died", "The player died.", (("main", 3, "bot.mine('fatal')"),)
    )
    assert bot.mined == []


@pytest.mark.parametrize(
    ("body", "kind", "words"),
    [
        ("bot.mien('a')", "AttributeError", "Did you mean mine?"),
        ("bot.observe().neraby", "AttributeError", "Did you mean nearby?"),
        ("mine('a')", "NameError", "Did you mean bot.mine?"),
        ("dig_dwon(bot)", "NameError", "Did you mean dig_down?"),
        ("dig_down(3)", "TypeError", "call it as dig_down(bot, ...)"),
        ("dig_down()", "TypeError", "call it as dig_down(bot, ...)"),
        ("bot.mine()", "TypeError", "Usage: bot.mine(name: str, count: int = 1)"),
        ("bot.mine('a', cuont=1)", "TypeError", "Did you mean count?"),
        ("bot.mine(3, 'a')", "TypeError", "name cannot be 3"),
        ("bot.mine('a', 10**30)", "TypeError", "too large"),
        ("bot.mine(bot)", "TypeError", "Usage: bot.mine("),
        ("bot.mine('a' * 20000)", "ValueError", "10,000 bytes"),
        ("raise ActionFailed('died')", "ActionFailed", "died"),
        ("x = (", "SyntaxError", "never closed"),
        ("x = 1" + "+1" * 20000, "SyntaxError", "nested too deeply"),
        ("#" * 100_000, "SyntaxError", "100,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_explained(run, bot, body, kind, words):
    failure = run(body, dig_down="def dig_down(bot): pass").failure
    assert failure.kind == kind
    assert words in failure.message
    assert bot.mined == []


def test_an_object_with_no_attributes_gets_no_list_of_them(run):
    assert run("x = None\nx.name").failure.message == "'NoneType' object has no attribute 'name'."


def test_a_program_with_nothing_to_run_fails(sandbox, bot):
    assert "`bot`" in sandbox.run(Program("x = 1"), bot).failure.message
    assert sandbox.run(Program("", fault="Empty."), bot).failure == Failure("no_program", "Empty.")


def test_an_observation_is_a_read_only_record(run, bot):
    result = run("o = bot.observe()\nprint(o)\nprint(o.nearby[0].name, o.meters)\no.x = 5")
    assert bot.said == [str(bot.observe()), "rock {'life': (9, 9)}"]
    assert "read-only" in result.failure.message


def test_two_workers_give_the_same_output(sandbox, bot):
    program = Program(
        "import random\ndef f(bot): print(set('abcdefgh'), random.random(), f, object())"
    )
    with Sandbox() as other:
        for each in (sandbox, sandbox, other):
            assert each.run(program, bot).failure is None
    assert bot.said == bot.said[:1] * 3


def test_plain_data_crosses_the_pipe_unchanged(run, bot):
    scalars = st.none() | st.booleans() | st.integers(-999, 999) | st.text(max_size=4)
    values = st.recursive(
        scalars, lambda v: st.lists(v) | st.dictionaries(st.text(max_size=4), v), max_leaves=5
    )

    @settings(derandomize=True, deadline=None, max_examples=50)
    @given(values)
    def check(value):
        run(f"import json\nprint(json.dumps(bot.echo({value!r})))")
        assert json.loads(bot.said.pop()) == value

    check()
