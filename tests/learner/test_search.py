import pytest

from voyager_lite.curriculum.challenges import CheapestFirst
from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.drafts import Drafts
from voyager_lite.learner.search.front import Candidate, Front
from voyager_lite.learner.search.room import RoomSearch, Step
from voyager_lite.parsing.policies import function_source, read_policy
from voyager_lite.records.policies import INSTANCES, Episode, PracticeOver, Rule, Shaping
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import family
from voyager_lite.world.challenges.streams import read_stream
from voyager_lite.world.practice.rooms import Room, RoomFactory
from voyager_lite.world.practice.stream import StreamPractice

RULES = load_rules("survival")
STRAIGHT_BRIDGE = (
    Rule(('bot.look().name == "lava"',), ('bot.place("dirt")',)),
    Rule((), ("bot.step()",)),
)


def room(name, level, seed=0):
    return Room(RoomFactory(RULES, seed), family(name), level, "")


def candidate(size, score):
    policy = (Rule((), ("bot.step()",) * size),)
    return Candidate(policy, {0: Episode(False, score, 1, 0, score)}, policy)


@pytest.mark.parametrize("seed", range(20))
def test_a_front_keeps_just_the_policies_that_no_smaller_one_matches(seed):
    dice = Dice(seed)
    every = [candidate(1 + dice.below(8), dice.random()) for _ in range(30)]
    undominated = [
        one
        for one in every
        if not any(o.size <= one.size and o.fitness > one.fitness for o in every if o is not one)
    ]
    assert Front(every).members == sorted(undominated, key=lambda each: each.size)


@pytest.mark.parametrize(("name", "level"), [("moat", 3), ("maze", 2), ("mine", 1)])
def test_what_it_invents_is_short_and_passes_other_instances(name, level):
    *job, leaving = steps = RoomSearch(room(name, level), (), Dice(0)).invent()
    drill = room(name, level, seed=1).drill("left", job[0].policy if job else ())
    assert sum(each.passed for each in drill.run(leaving.policy, range(INSTANCES), Shaping())) >= 95
    assert max(len(step.policy) for step in steps) <= 5


def test_a_skill_that_fails_at_a_bend_is_repaired():
    known = [Step(STRAIGHT_BRIDGE, "met", "bridge")]
    searches = [RoomSearch(room("moat", 3), known, Dice(seed)) for seed in range(4)]
    assert not searches[0].reuse(30)
    assert "bridge" in {search.invent()[0].repairs for search in searches}


def test_a_search_that_was_broken_off_goes_on_from_its_last_draft():
    grounds = RoomFactory(RULES, 0)
    moat, drafts = Room(grounds, family("moat"), 3, ""), Drafts((), lambda: grounds.meter.ticks)
    found = RoomSearch(moat, (), Dice(0)).invent(watch=drafts.note)
    assert [step.policy for step in drafts.last()] == [step.policy for step in found]
    assert [each.ticks for each in drafts.kept] == sorted(each.ticks for each in drafts.kept)
    afresh, grounds.meter.ticks = grounds.meter.ticks, 0
    RoomSearch(moat, (), Dice(0)).invent(drafts.last())
    assert grounds.meter.ticks < afresh / 1.5
    grounds.meter.limit = grounds.meter.ticks + 100
    with pytest.raises(PracticeOver):
        RoomSearch(moat, (), Dice(0)).invent()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("def f(bot)", "def f(bot, count)"),
        ("    while", "    bot.dig()\n    while"),
        ("        else:", "        elif bot.room():"),
        ('"lava":', '"lava" or bot.room():'),
    ],
)
def test_a_skill_that_was_edited_into_another_form_is_not_read_as_a_policy(old, new):
    source = function_source("f", "Bridge.", STRAIGHT_BRIDGE, "met")
    assert read_policy(source) == (STRAIGHT_BRIDGE, "met")
    assert old in source and read_policy(source.replace(old, new)) is None


def test_with_a_library_a_room_that_recurs_comes_before_a_cheaper_one():
    stream = read_stream("keys:1\n" + "maze:2\n" * 40, "", RULES.book)
    practice = StreamPractice(stream, RoomFactory(RULES, 0))
    start = practice.rooms("challenge_1")[0].observe()
    situation = Situation(0, 1, start, Knowledge(), (), practice=practice)
    assert CheapestFirst(keeps_skills=False).propose(situation).goal.name == "challenge_1"
    assert CheapestFirst(keeps_skills=True).propose(situation).goal.name != "challenge_1"
