"""A model on challenges: its practice, and what its prompts show."""

import pytest

import voyager_lite as vl
from tests.llm.server import Fault, in_turn
from voyager_lite.llm.practice import MOST_PRACTICES, Request, request_in
from voyager_lite.skills_lib import Library

WALL = '''```python
def follow_wall(bot):
    """Leave a maze, with one hand on its wall."""
    room = bot.room()
    while bot.room() == room:
        bot.step(next(way for way in ("left", "ahead", "right", "back") if bot.look(way).free))
```'''
PROBE = "```python\ndef probe(bot):\n    bot.wait(7)\n    print('measured', 6 * 7)\n```"


@pytest.fixture
def play(learn, server, tmp_path):
    def play(stream, *replies, iterations=1, **settings):
        (tmp_path / "stream.txt").write_text(stream)
        server.script = {"coder": in_turn(*replies), "describer": "It does something."}
        return learn(iterations, rules="survival", challenges=tmp_path / "stream.txt", **settings)

    return play


def prompts(server):
    return [request.user for request in server.asked("coder")]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Practice: all", Request()),
        ("**PRACTISE:** yes, the whole challenge", Request()),
        ('{"practice": true}', Request()),
        ("Practice: Room #2", Request(2)),
        ("Practice: 2", Request(2)),
        ("- Practice: `first(bot)` in room 3.", Request(3, "first")),
        ("Practice: last in room 1", Request(1)),
        ("Practice: no", None),
        ("Practice: 5 of 5 passed, so here it is", None),
        ("I need no practice: it is easy.", None),
    ],
)
def test_a_request_is_read_as_models_write_it(text, wanted):
    source = "def first(bot): pass\ndef last(bot): pass"
    assert request_in(text, source, Library()) == wanted


def test_practice_shows_the_first_failure_and_is_charged_but_takes_no_round(play, server, journal):
    run = play("maze:1", f"{PROBE}\nPractice: all", WALL)
    told = prompts(server)[1]
    assert "the whole challenge: passed 0 of 5, in 35 ticks" in told
    assert "- measured 42" in told and "Time: 0 of the" in told and "Time: 7 of the" in told
    assert (run.iterations, run.last_passed, run.practice_ticks) == (1, True, 35)
    assert journal("entries")[0].practice_ticks == 35


def test_a_program_that_passes_all_its_practice_is_played_with_no_further_call(play):
    run = play("maze:1", f"{WALL}\nPractice: all")
    assert (run.model_calls, run.last_passed) == (1, True) and run.practice_ticks > 0


def test_practice_runs_out_and_counts_toward_the_budget_of_ticks(play, server):
    with pytest.raises(vl.Stopped, match="ticks"):
        play("maze:1", f"{PROBE}\nPractice: all", iterations=5, max_ticks=100)
    assert len(prompts(server)) == MOST_PRACTICES + 1
    assert "No practice is left" in prompts(server)[-1]


def test_a_skill_is_tried_in_a_later_room_and_a_wrong_room_is_named(play, server):
    both = "```python\ndef both(bot):\n    follow_wall(bot)\n    follow_wall(bot)\n```"
    asks = ("Practice: follow_wall in room 2", f"{both}\nPractice: room 3", "Play it.")
    run = play("maze:1\nmaze:1+maze:1", WALL, *asks, iterations=2)
    _, first, _, last = prompts(server)
    assert "Room 2 of 2" in first and "- follow_wall(bot): Leave a maze" in first
    assert "1. follow_wall in room 2: passed 5 of 5" in last
    assert "2. room 3: not run, because the rooms of challenge_2 are 1 to 2, not 3" in last
    assert run.last_passed


def test_a_run_that_stops_after_practice_resumes_without_paying_twice(play, server, tmp_path):
    ask = f"{PROBE}\nPractice: all"
    whole = play("maze:1", ask, ask, WALL, folder="whole")
    with pytest.raises(vl.Stopped):
        play("maze:1", ask, ask, Fault(400))
    server.script["coder"] = WALL
    resumed = vl.resume(tmp_path / "run")
    assert (resumed.model_calls, resumed.practice_ticks) == (3, 70)
    assert resumed.digest == whole.digest


def test_a_failed_round_shows_its_whole_program_and_where_it_ended(play, server):
    long = PROBE.replace("    bot.wait(7)\n", "    bot.wait(0)  # a long program\n" * 100)
    play("maze:1", long, iterations=2)
    assert "print('measured'" in prompts(server)[1] and "It ended here:" in prompts(server)[1]


def test_a_model_is_told_why_its_skill_was_not_kept(play, server):
    faulty = WALL.replace("free))\n", "free))\n    return 1 // 0\n")
    play("maze:1\nmaze:1", faulty, iterations=2, rehearse="at_once")
    assert "- follow_wall: it failed: ZeroDivisionError" in prompts(server)[1]


def test_earlier_attempts_are_in_order_and_counted(play, server):
    play("maze:1", PROBE, iterations=8, history=True, lessons=False)
    told = prompts(server)[-1]
    assert "The 3 of 4 earlier attempts" in told
    assert told.index("iteration 2,") < told.index("iteration 3,") < told.index("iteration 4,")


def test_a_helper_is_listed_for_a_later_challenge_and_can_be_practised_with(play, server):
    helper = WALL.replace("follow_wall", "hug_wall").removesuffix("```")
    first = f"{helper}\ndef leave(bot):\n    'Leave.'\n    hug_wall(bot)\n```"
    second = "```python\ndef again(bot):\n    'Again.'\n    hug_wall(bot)\n```\nPractice: all"
    run = play("maze:1\nmaze:1", first, second, iterations=2)
    assert "- hug_wall(bot): Leave a maze" in prompts(server)[1]
    assert (run.model_calls, run.last_passed) == (2, True)
