"""The statistics, on made-up results."""

from pathlib import Path

import numpy as np
import pytest

from voyager_lite.lab import figures, report
from voyager_lite.lab.plan import plan
from voyager_lite.lab.results import Result, Sample
from voyager_lite.lab.spec import Spec
from voyager_lite.lab.stats import estimate
from voyager_lite.store import Status

FAILS = "fails"
COURSE = {"items": [0, 1, 3], "ticks": [0, 5, 9], "x": [0, 1, 2], "y": [0, 4, 1]}


def made_up(measure, **arms):
    spec = Spec(seeds=len(arms["a"]), measures=measure, arms={name: {} for name in arms})

    def sample(trial, value):
        if value == FAILS:
            return Sample(trial, "failed", "=boom <b>", Status(), {})
        return Sample(trial, "finished", "", Status(), {measure: value, "course": COURSE})

    cells = plan(spec, Path())
    return spec, [Result(cell, tuple(map(sample, cell.trials, arms[cell.arm]))) for cell in cells]


def page(measure, **arms):
    return report.markdown(*made_up(measure, **arms))


def test_one_seed_has_no_interval():
    text = page("items", a=[7], b=[9])
    assert "| a | 1 | 7 |" in text
    assert "| b | a | 1 | +2 |" in text


def test_each_note_is_listed_under_the_arm_or_the_case_that_has_it():
    arms = {"a": {"note": "First."}, "b": {"note": "Second."}}
    spec = Spec(seeds=1, arms=arms, cases={"x": {}, "y": {}})
    noted = spec.model_copy(update={"cases": {"x": {"note": "Hard."}, "y": {}}})

    def notes(spec):
        cells = plan(spec, Path())
        results = [Result(c, (Sample(c.trials[0], "not run", "", Status(), {}),)) for c in cells]
        return [line for line in report.markdown(spec, results).split("\n") if line[:2] == "- "]

    assert notes(spec) == ["- a: First.", "- b: Second."]
    assert notes(noted) == ["- x: Hard.", "- y / a: First.", "- y / b: Second."]


def test_failures_are_shown_and_not_averaged_away():
    spec, results = made_up("items", a=[FAILS, 4, 6, 4, 6, 4, 6, 4, 6, FAILS])
    text = report.markdown(spec, results)
    assert "| a | 8 of 10 (2 failed) | 5 [4.2 to 5.8] |" in text
    assert r"| a | 109 | failed | =boom \<b> |" in text
    assert report.runs_csv(spec, results).count(",'=boom <b>") == 2


def test_a_run_that_never_got_there_ranks_last():
    text = page("iron_tool", a=[5, None, None], b=[5, 7, None])
    assert "| a | 3 | over 160 (1 of 3) |" in text
    assert "| b | 3 | 7 [5 or more] (2 of 3) |" in text


def test_pairing_shows_a_gap_far_smaller_than_the_spread():
    spread = [10, 200, 50, 400, 90, 300, 20]
    text = page("items", a=spread, b=[FAILS] + [value - 1 for value in spread[1:]])
    assert "| b | a | 6 | -1 [-1 to -1] worse |" in text
    assert "| b | a | 2 | -1 [-1 to -1] |" in page("items", a=[3, 5], b=[2, 4])


def test_intervals_hold_the_true_mean_about_as_often_as_they_claim():
    samples = np.random.default_rng(0).normal(size=(20, 200))
    low, high = estimate(samples).interval
    assert 0.88 < np.mean((low < 0) & (high > 0)) < 0.98


@pytest.mark.parametrize("values", [[5], [5, None, FAILS]])
def test_every_figure_is_drawn_with_no_display(values):
    spec, results = made_up("iron_tool", a=values, **{"$b^": values})
    spec = spec.model_copy(update={"figures": ("items", "ticks", "map", "measures")})
    assert len(set(figures.draw(spec, results).values())) == 4


def test_an_unknown_value_is_in_no_mean_and_no_gap():
    text = page("retention", a=[100, None], b=[90, 80])
    assert "| a | 2 | 100 (known for 1 of 2) |" in text
    assert "| b | a | 2 | -10 (known for 1 of 2) |" in text
