"""Hunger, thirst, sleep, health and daylight, to the tick."""

import math

import pytest

from tests.world.engine.board import Board
from voyager_lite.world.engine.layout import COUNT


@pytest.mark.parametrize(("meter", "period"), [("food", 26), ("drink", 21), ("energy", 31)])
def test_each_meter_falls_at_its_own_pace(meter, period):
    assert Board("v").trace(meter, 3 * period) == {period: 8, 2 * period: 7, 3 * period: 6}


@pytest.mark.parametrize(("meter", "period"), [("food", 51), ("drink", 41)])
def test_a_sleeper_hungers_and_thirsts_at_half_speed(meter, period):
    assert Board("v", energy=0).trace(meter, 60, "sleep") == {period: 8}


def test_sleep_restores_a_point_every_eleven_ticks():
    assert Board("v", energy=6).trace("energy", 33, "sleep") == {11: 7, 22: 8, 33: 9}


def test_falling_asleep_wipes_out_fatigue_which_costs_a_tick():
    assert Board("v", energy=6).play("noop", 20).trace("energy", 23, "sleep") == {12: 7, 23: 8}


def test_a_sleeper_does_nothing_until_rested_and_then_acts_at_once():
    board = Board("v.", energy=8).play("sleep").play("move_right", 10)
    assert (str(board), board.unlocked) == ("v.", set())
    assert (str(board.play("move_right")), board.unlocked) == (".>", {"wake_up"})


def test_the_rested_cannot_sleep():
    assert not Board("v").play("sleep").state["asleep"]


def test_health_returns_every_26_ticks_or_13_asleep():
    assert Board("v", health=5).trace("health", 52) == {26: 6, 52: 7}
    assert Board("v", health=5, energy=0).trace("health", 26, "sleep") == {13: 6, 26: 7}


@pytest.mark.parametrize("meter", ["food", "drink", "energy"])
def test_any_empty_meter_costs_health_every_16_ticks(meter):
    assert Board("v", **{meter: 0}).trace("health", 32) == {16: 8, 32: 7}


def test_a_starving_sleeper_wastes_at_half_speed_and_is_woken_by_it():
    board = Board("v", food=0, energy=0).play("sleep")
    assert board.trace("health", 30) == {30: 8}
    assert (board.state["asleep"], board.unlocked) == (False, set())


def test_health_is_rewarded_at_a_tenth_a_point_and_ends_at_zero():
    assert Board("v", health=5).play("noop", 26).state["reward"] == 0.1
    board = Board("v", health=1, food=0).play("noop", 16)
    assert (board.state["reward"], board.state["dead"]) == (-0.1, True)


def test_drinking_gives_a_point_and_starts_thirst_afresh():
    board = Board(">~", drink=3).play("noop", 15).play("do")
    assert (str(board), board["drink"], board.unlocked) == (">~", 4, {"collect_drink"})
    assert board.trace("drink", 20) == {20: 3}


def test_meters_stop_at_nine_and_at_zero():
    assert Board(">~").play("do", 30).bag[COUNT, :4].tolist() == [9, 8, 9, 9]
    assert Board("v", drink=0).play("noop", 21)["drink"] == 0


def test_daylight_follows_crafters_curve():
    board = Board("v")
    curve = [1 - abs(math.cos(math.pi * (tick / 300 + 0.3))) ** 3 for tick in range(300)]
    assert board.rules.tables[0]["daylight"][:300].tolist() == pytest.approx(curve, abs=1e-4)
    assert board.play("noop", 150).world.observe().night
