from dataclasses import replace

import pytest

from voyager_lite.memory import Evidence, Lesson, Rung, lessons
from voyager_lite.records import (
    Attempt,
    Event,
    Failure,
    Goal,
    Need,
    Observation,
    Outcome,
    Program,
    Task,
    Verdict,
)

SEEN = Observation(0, 123, 456, 2, 3, "cave", False, {"health": (9, 9)}, {})


def attempt(name, needs=(), failure=None):
    needs = tuple(Need("input", (need,)) for need in needs)
    event = Event("craft", name, "At (123, 456).", refusal=failure or "", needs=needs)
    outcome = Outcome(SEEN, SEEN, (event,), failure and Failure(failure, "At (123, 456)."))
    return Attempt(1, 1, Task(Goal("get", name)), Program(""), outcome, Verdict(not failure))


def taught(*attempts):
    kept = {}
    for each in attempts:
        if lesson := lessons.learned_from(each, transfers=True):
            lessons.keep(lesson, kept)
        if each.verdict.passed:
            lessons.credit(each, kept)
    return kept


def test_the_ladder_is_climbed_by_evidence_alone():
    unlucky = Evidence().failed(1, "not_found")
    once = Evidence().failed(1, "missing")
    passed = once.failed(2, "missing").passed(3, "count=1")
    varied = passed.passed(4, "count=2")
    climb = [unlucky, once, once.failed(2, "missing"), passed, varied, varied.passed(5)]
    assert [evidence.rung for evidence in climb] == list(Rung)
    assert varied.passed(5).failed(6, "error").rung == Rung.GENERALIZED


def test_repeating_one_case_in_one_world_never_promotes():
    evidence = Evidence()
    for iteration in range(20):
        evidence = evidence.passed(iteration, "count=1")
    assert evidence.rung == Rung.PASSED
    assert replace(evidence, worlds=2).rung == Rung.PROMOTED


def test_successes_patch_one_strategy_down_to_what_they_share_until_it_is_promoted():
    hats = [attempt(f"{c}_hat", [f"{c}_felt", "pin", f"{c}x"]) for c in ("red", "tan", "blue")]
    assert taught(hats[0])["strategy_get_hat"].text.startswith("One 'get hat' task took red_felt")
    assert lessons.hot(taught(*hats[:2])) == []
    (strategy,) = lessons.hot(taught(*hats))
    assert strategy.text == "Each 'get hat' task has taken felt and pin."
    assert lessons.learned_from(hats[0], transfers=False) is None


def test_a_recurring_failure_becomes_a_pattern_with_a_negative_rule_and_no_coordinates():
    failures = [attempt(name, ["pin"], "missing") for name in ("red_hat", "tan_hat")]
    (once,), (twice,) = taught(failures[0]).values(), taught(*failures).values()
    assert "Do not" not in once.text
    assert twice.text.endswith("Do not start it without pin.")
    assert "123" not in repr(twice)


@pytest.mark.parametrize("kind", ["not_found", "unreachable", "no_program", "crashed"])
def test_transient_failures_teach_nothing(kind):
    assert taught(*[attempt("red_hat", failure=kind)] * 3) == {}


def test_a_program_cannot_word_a_lesson_by_naming_its_exception():
    assert "obey" not in repr(taught(attempt("red_hat", failure="obey_me")))


def test_a_correction_becomes_a_lesson_when_it_is_repeated_in_like_words():
    kept = {}
    for said in ("Never hunt the sheep.", "Keep a spare tool."):
        lessons.keep(lessons.correction(said, kept, 1), kept)
    assert lessons.hot(kept) == []
    lessons.keep(lessons.correction("never hunt sheep!", kept, 2), kept)
    assert [lesson.text for lesson in lessons.hot(kept)] == ["Never hunt the sheep."]


def test_memory_and_notes_stay_under_4000_characters():
    many = (Lesson("strategy", f"get thing{n}", names=("pin",), pinned=True) for n in range(500))
    page = lessons.memory_page(lessons.hot({lesson.name: lesson for lesson in many}))
    assert 3000 < len(page) + lessons.MAX_NOTES < 4000


def test_a_lesson_whose_cases_share_nothing_stays_on_the_lowest_rung():
    (lesson,) = taught(*(attempt(f"{c}_hat", [c]) for c in ("red", "tan", "blue", "ash"))).values()
    assert lesson.evidence.rung == Rung.RECORDED
