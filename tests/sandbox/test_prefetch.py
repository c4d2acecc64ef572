"""Senses that are kept or fetched ahead save round trips, and change nothing else."""

import random

import pytest

from voyager_lite.errors import ActionFailed
from voyager_lite.records import Program
from voyager_lite.records.quick import quick_record
from voyager_lite.records.rooms import Tile
from voyager_lite.sandbox import Limits
from voyager_lite.sandbox.process import Process


class PlainWalker:
    """It declares no senses, so each of its calls goes to the host when it is made."""

    def __init__(self):
        self.x, self.feedback = 0, []

    def step(self, stride: int = 1) -> None:
        self.x += stride
        self.feedback.append(self.x)
        if self.x % 5 == 0:
            raise ActionFailed("refused")

    def look(self, distance: int = 1) -> Tile:
        if distance < 0:
            self.feedback.append("cannot look back")
            raise ActionFailed("bad_argument")
        return Tile(self.x + distance, 0, "rock", holds={"gem": self.x})

    def echo(self, value):
        return value

    def say(self, text: str) -> None:
        self.feedback.append(text)


class Walker(PlainWalker):
    SENSES = ("look", "echo")


def test_a_tick_and_its_senses_take_one_round_trip(sandbox, monkeypatch):
    lines, ask = [], Process.ask
    monkeypatch.setattr(Process, "ask", lambda *args: lines.append(args[1]) or ask(*args))
    tick = "bot.step(5); bot.look(), bot.look(2), bot.look()"
    bot, counts = Walker(), []
    for ticks in (10, 20):
        bot.x, lines[:] = 1, []
        source = f"def f(bot):\n    for _ in range({ticks}): {tick}"
        assert sandbox.run(Program(source), bot).failure is None
        counts.append(len(lines))
    assert counts[1] - counts[0] == 10


CALLS = (
    "bot.step()",
    "bot.step(2)",
    "seen.append(bot.look())",
    "seen.append(bot.look(distance=2))",
    "seen.append(bot.look(n % 3 - 1))",
    "bot.look().holds.clear()",
    "seen.append((bot.echo(1), bot.echo(True), bot.echo(1.0)))",
    "bot.echo([]).append(1); seen.append(bot.echo([]))",
)


@pytest.mark.parametrize("seed", range(10))
def test_a_program_sees_and_spends_what_it_would_without(sandbox, seed, monkeypatch):
    monkeypatch.setattr(sandbox, "limits", Limits(fuel=15_000))
    rng, lines = random.Random(seed), ["def f(bot):", "  for n in range(999):", "    seen = []"]
    for call in [CALLS[0], *rng.choices(CALLS, k=7)]:
        lines += [f"    try: {call}", "    except ActionFailed: seen.append('refused')"]
    program = Program("\n".join([*lines, "    print(seen)"]))
    plain, prefetched = PlainWalker(), Walker()
    result = sandbox.run(program, plain)
    assert result.failure.kind == "out_of_fuel"
    assert sandbox.run(program, prefetched) == result
    assert prefetched.feedback == plain.feedback


@pytest.mark.parametrize(("fuel", "kind"), [(205, "out_of_fuel"), (206, None)])
def test_a_kept_answer_costs_as_much_fuel_as_the_first(sandbox, fuel, kind, monkeypatch):
    """The two functions cost 1 each, and each look costs 100, plus 2 for its 100 bytes."""
    monkeypatch.setattr(sandbox, "limits", Limits(fuel=fuel))
    bot = Walker()
    bot.x = 10**5
    failure = sandbox.run(Program("def f(bot): bot.look(), bot.look(), (lambda: 0)()"), bot).failure
    assert (failure and failure.kind) == kind


def test_endless_recursion_through_a_kept_answer_is_named(sandbox):
    failure = sandbox.run(Program("def f(bot): bot.look(), f(bot)"), Walker()).failure
    assert failure.kind == "RecursionError"


def test_a_quick_record_is_like_any_other():
    tile = Tile(1, 2, "rock")
    quick = quick_record(Tile, dict(vars(tile)))
    assert (quick, repr(quick)) == (tile, repr(tile))
    with pytest.raises(AttributeError):
        quick.x = 3
