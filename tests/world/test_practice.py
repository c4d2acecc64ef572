import weakref
from functools import partial

import pytest

from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.learner.search.mutation import Mutator
from voyager_lite.parsing.policies import function_source, read_policy
from voyager_lite.records import Program
from voyager_lite.records.policies import INSTANCES, SIDES, PracticeOver, Rule, Shaping
from voyager_lite.sandbox import Sandbox
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import builtin_names, family
from voyager_lite.world.practice.drill import RoomDrill
from voyager_lite.world.practice.rooms import FIRST_SEED, Room, RoomFactory

WALK = (Rule((), ('bot.step(bot.toward("exit"))',)),)
BRIDGE = (
    Rule(('bot.look().name == "lava"',), ('bot.place("dirt")',)),
    Rule((), ("bot.step()",)),
)
STEP, CHOSEN = "bot.step()", "bot.step(min(ways, key=visits))"
EXPLORE = (Rule(("bot.look(way).free",), (CHOSEN,), SIDES), Rule((), (STEP,)))


@pytest.fixture(scope="module")
def grounds():
    return RoomFactory(load_rules("survival"), seed=0)


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


def wandering_policies(drill, start, dice, count):
    """Random changes, one after another; those that make an episode longer are kept."""
    instructions, policy, longest = Instructions(drill, start), WALK, 0
    for _ in range(count):
        mutator = Mutator(policy, drill, 0, instructions, dice)
        for mutant in [mutator.mutant() for _ in range(40)] if mutator.has_turns else ():
            if (ticks := drill.run(mutant, [0], Shaping())[0].ticks) >= longest:
                policy, longest = mutant, ticks
        yield policy


def assert_same_in_the_sandbox(grounds, sandbox, kind, until, policies):
    copy, instances = grounds.world(*kind, 0), grounds.instances(*kind)
    drill = RoomDrill(
        copy.body, instances, range(INSTANCES), until, grounds.compiler, grounds.meter
    )
    for number, policy in enumerate(policies(drill, copy.observe())):
        source = function_source("policy", "A policy.", policy, until)
        assert read_policy(source) == (policy, until)
        episode, world = drill.run(policy, [number], Shaping())[0], grounds.world(*kind, number)
        with world.attempt(ticks=max(1, episode.ticks)):
            sandbox.run(Program(source), world.bot, {})
        assert (world.tick, world.passed) == (episode.ticks, copy.passed), source
        # What lies beyond the exit is no part of an instance, so practice does not copy it.
        assert world.passed or world.digest() == copy.digest(), source


@pytest.mark.parametrize("name", builtin_names())
def test_a_policy_does_in_practice_what_its_python_does_in_the_sandbox(grounds, sandbox, name):
    dice = Dice(name)
    policies = partial(wandering_policies, dice=dice, count=3)
    until = dice.pick(["met", "left"])
    assert_same_in_the_sandbox(grounds, sandbox, (family(name), 2), until, policies)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("lighting", Rule(("counter >= 5",), ('bot.place("torch")', "counter = 0"))),
        ("lamp", Rule(('gained("repeater") >= -1',), ('bot.place("repeater", "back")', STEP))),
        ("maze", Rule(("bot.look(way).holds",), ("bot.turn(ways[0])", "bot.use()"), SIDES)),
        ("maze", Rule(('visits("ahead", 0) == 2',), ('bot.turn("left")', "bot.step(heading)"))),
        ("harvest", Rule(('bot.toward("exit") != way', "not visits(way)"), (CHOSEN,), SIDES)),
        ("lamp", Rule(("bot.look(way, 2).output",), ("bot.turn(ways[0])", "bot.dig()"), SIDES)),
    ],
)
def test_each_variable_and_sense_is_the_same_in_the_sandbox(grounds, sandbox, name, rule):
    def policies(drill, start):
        assert any(0 in drill.trace((rule, *EXPLORE), n, []).rules for n in range(2))
        return [(rule, *EXPLORE)] * 2

    assert_same_in_the_sandbox(grounds, sandbox, (family(name), 3), "left", policies)


def test_a_frugal_drill_fails_a_policy_that_relies_on_running_out(grounds):
    wasteful = (BRIDGE[0], Rule(('gained("dirt") <= -1',), ('bot.place("torch")', STEP)), BRIDGE[1])
    room = Room(grounds, family("moat"), 1, "")

    def passes(policy, frugal):
        return room.drill("left", frugal=frugal).run(policy, [0], Shaping())[0].passed

    assert passes(wasteful, frugal=False) and passes(BRIDGE, frugal=True)
    assert not passes(wasteful, frugal=True)


def test_an_episode_waits_for_as_long_as_a_timer_runs(grounds):
    dig = Rule(('bot.look(way).name == "grass_block"',), ("bot.turn(ways[0])", "bot.dig()"), SIDES)
    drill = Room(grounds, family("irrigation"), 1, "").drill("met")
    assert drill.run((dig, *EXPLORE), [0], Shaping())[0].ticks > 200
    assert drill.run(EXPLORE, [0], Shaping())[0].ticks < 150


def test_an_episode_does_not_depend_on_those_before_it(grounds):
    drill = Room(grounds, family("obsidian"), 3, "").drill("left")
    start = grounds.world(family("obsidian"), 3, 0).observe()
    for policy in wandering_policies(drill, start, Dice(0), 3):
        forwards = drill.run(policy, range(8), Shaping(1, 1, 1, 1, 1))
        assert forwards == drill.run(policy, range(7, -1, -1), Shaping(1, 1, 1, 1, 1))[::-1]


def test_every_tick_is_charged_and_the_limit_ends_practice():
    grounds = RoomFactory(load_rules("survival"), seed=1)
    drill = Room(grounds, family("moat"), 1, "").drill("left")
    episodes = drill.run(BRIDGE, range(5), Shaping())
    assert grounds.meter.ticks == sum(episode.ticks for episode in episodes) > 5
    grounds.meter.limit = grounds.meter.ticks
    with pytest.raises(PracticeOver):
        drill.run(BRIDGE, [0], Shaping())


def test_practice_has_seeds_of_its_own_and_does_not_give_a_family_away(grounds):
    one, other = (Room(grounds, family("moat"), 1, salt) for salt in "ab")
    assert FIRST_SEED <= one.world(0).seed != other.world(0).seed
    assert "moat" not in repr(one.observe())


@pytest.mark.parametrize(
    "action",
    [
        *('bot.place("no_such_item")', "bot.goto(1, 2)", 'bot.step(bot.toward("nothing"))'),
        *("print(1)", "x = 1", "counter = 0", "bot.step(ways[0])", "dig()"),
    ],
)
def test_what_the_interpreter_lacks_cannot_be_run(grounds, action):
    drill = Room(grounds, family("moat"), 1, "").drill("left")
    assert drill.can_run(BRIDGE)
    assert not drill.can_run((Rule((), (action,)),))


def test_the_instances_of_finished_runs_make_way_for_those_of_later_ones():
    rules, maze = load_rules("survival"), family("maze")
    first = weakref.ref(RoomFactory(rules, 0).instances(maze, 1))
    for seed in range(1, 70):
        RoomFactory(rules, seed).instances(maze, 1)
    assert first() is None
