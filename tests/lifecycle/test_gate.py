import voyager_lite as vl
from tests.glade import CHOP, SAW, lesson

CHOP_TWO = 'def chop(bot, count=1):\n    bot.mine("tree", count + 1)\n'
CHOP_THEN_ERR = CHOP + "    return 1 / 0\n"


def after(run):
    """The last iteration's rulings, and the skills."""
    with vl.Journal(run.folder) as journal:
        return journal.entries()[-1].rulings, journal.knowledge().library.skills


def test_two_passes_decide_and_their_ticks_are_counted_apart(play):
    run = play([lesson("log", CHOP)])
    (ruling,), skills = after(run)
    assert ruling.kept
    assert len({rehearsal.seed for rehearsal in ruling.rehearsals} - {run.seed}) == 2
    assert run.rehearsal_ticks == sum(rehearsal.ticks for rehearsal in ruling.rehearsals) > 0
    assert run.ticks == play([lesson("log", CHOP)], "ungated", gate=False).ticks
    assert (skills["chop"].description, skills["chop"].origin.source) == ("Fell trees.", "script")


def test_a_skill_is_rehearsed_from_the_inventory_that_it_started_with(play):
    run = play([lesson("log", CHOP), lesson("plank", 'def saw(bot):\n    bot.craft("plank")\n')])
    assert after(run)[1]["saw"].inventory == {"log": 1}


def test_its_start_leaves_out_what_it_cannot_use(play):
    stocking = 'def stock(bot):\n    bot.mine("tree", 3)\n    bot.craft("plank", 4)\n'
    pick = 'def make_pick(bot):\n    bot.craft("pick")\n'
    run = play([lesson("plank", stocking), lesson("pick", pick)])
    assert after(run)[1]["make_pick"].inventory == {"plank": 4}


def test_on_demand_a_skill_is_rehearsed_only_once_a_task_needs_it(play, tmp_path):
    course = [lesson("log", CHOP), lesson("plank", SAW)]
    first = play(course, rehearse="on_demand", iterations=1)
    assert (first.skills, first.rehearsal_ticks) == (0, 0)

    run = play(course, rehearse="on_demand", iterations=2)
    (ruling,), skills = after(run)
    assert run.last_passed and ruling.kept and ruling.rehearsals
    assert list(skills) == ["chop"]
    heir = play([lesson("plank", "def go(bot):\n    saw(bot)\n")], "heir", library=run.folder)
    assert heir.last_passed


def test_a_program_that_works_in_one_world_only_is_refused(play):
    lucky = 'def lucky(bot):\n    if bot.observe().tick:\n        bot.mine("tree")\n'
    (ruling,), skills = after(play([lesson("log", CHOP), lesson("log", lucky)]))
    assert [r.failure.kind for r in ruling.rehearsals] == ["goal_not_met"] * 2
    assert list(skills) == ["chop"]


def test_an_error_after_the_goal_passes_the_task_but_not_the_gate(play):
    run = play([lesson("log", CHOP_THEN_ERR)])
    (ruling,), skills = after(run)
    assert run.last_passed
    assert not skills
    assert ruling.rehearsals[0].failure.frames[-1][:2] == ("chop", 4)
    assert play([lesson("log", CHOP_THEN_ERR)], "ungated", gate=False).skills == 0


def test_calls_come_from_traces_and_not_from_the_text(play):
    boast = 'def boast(bot):\n    if bot.count("axe"):\n        saw(bot)\n    chop(bot)\n'
    skills = after(play([lesson("log", CHOP), lesson("plank", SAW), lesson("log", boast)]))[1]
    assert skills["boast"].calls == ("chop",)


def test_an_unchanged_skill_is_not_gated_again(play):
    rulings, skills = after(play([lesson("log", CHOP), lesson("log", "# again\n" + CHOP)]))
    assert (rulings, skills["chop"].version) == ((), 1)


def test_a_mere_call_of_the_skill_for_that_goal_is_no_new_skill(play):
    wrapper = 'def more(bot):\n    """More."""\n    chop(bot, 2)\n'
    assert list(after(play([lesson("log", CHOP), lesson("log", wrapper)]))[1]) == ["chop"]
    other_goal = [lesson("log", CHOP), lesson(vl.Goal("mine", "tree"), wrapper)]
    assert list(after(play(other_goal, "other"))[1]) == ["chop", "more"]


def test_a_change_is_kept_if_the_callers_still_pass(play):
    run = play([lesson("log", CHOP), lesson("plank", SAW), lesson("log", CHOP_TWO)])
    (ruling,), skills = after(run)
    assert [rehearsal.skill for rehearsal in ruling.rehearsals] == ["chop", "chop", "saw", "saw"]
    assert (skills["chop"].version, skills["chop"].source) == (2, CHOP_TWO)
    with vl.Journal(run.folder) as journal:
        assert [(when, s.source) for when, s in journal.versions("chop")] == [
            (1, CHOP),
            (3, CHOP_TWO),
        ]


def test_a_change_that_breaks_a_caller_is_refused(play):
    strict = vl.Program('def chop(bot, count):\n    bot.mine("tree", count)\n', {"count": 1})
    (ruling,), skills = after(
        play([lesson("log", CHOP), lesson("plank", SAW), lesson("log", strict)])
    )
    assert "it breaks saw: TypeError" in ruling.reason
    assert skills["chop"].source == CHOP


def test_a_redefined_skill_is_offered_against_its_own_goal(play):
    rulings, skills = after(play([lesson("log", CHOP), lesson("plank", CHOP_TWO + SAW)]))
    assert [(ruling.skill, ruling.kept) for ruling in rulings] == [("chop", True), ("saw", True)]
    assert (skills["chop"].version, skills["chop"].goal.name) == (2, "log")
    assert "def chop" not in skills["saw"].source
    assert skills["saw"].calls == ("chop",)


def test_a_redefinition_that_misses_its_own_goal_is_refused(play):
    hollow = "def chop(bot, count=1):\n    pass\n"
    rulings, skills = after(play([lesson("log", CHOP), lesson("plank", hollow + SAW)]))
    assert not rulings[0].kept
    assert skills["chop"].source == CHOP


def test_the_gate_and_the_library_can_be_switched_off(play):
    ungated, without = play(gate=False), play(folder="without", skills=False)
    assert (ungated.skills, ungated.rehearsal_ticks) == (3, 0)
    assert (without.skills, without.rehearsal_ticks) == (0, 0)


def test_a_program_does_not_replace_the_skill_of_its_name_for_another_goal(play):
    logs = 'def main(bot):\n    bot.mine("tree")\n'
    planks = (
        "def main(bot, again=True):  # the main step\n"
        '    bot.craft("plank") if not again else (bot.say("é main"), main(bot, False))\n'
    )
    better = 'def main(bot):\n    bot.mine("tree")\n    bot.craft("plank")\n'
    course = [lesson("log", logs), lesson("plank", planks), lesson("plank", better)]
    renamed = after(play(course, iterations=2))[1]["main_2"].source
    assert renamed == planks.replace("main(", "main_2(")
    skills = after(play(course))[1].values()
    assert [(s.name, s.goal.name, s.version) for s in skills] == [
        ("main", "log", 1),
        ("main_2", "plank", 2),
    ]
