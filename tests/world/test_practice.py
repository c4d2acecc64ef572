import pytest

from voyager_lite.learner.search.dice import Dice
from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.learner.search.mutation import Mutator
from voyager_lite.parsing.policies import function_source, read_policy
from voyager_lite.records import Program
from voyager_lite.records.policies import INSTANCES, PracticeOver, Rule, Shaping
from voyager_lite.sandbox import Sandbox
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import builtin_names, family
from voyager_lite.world.practice.drill import RoomDrill
from voyager_lite.world.practice.rooms import FIRST_SEED, Grounds, Room

WALK = (Rule((), ('bot.step(bot.toward("exit"))',)),)
BRIDGE = (
    Rule(('bot.look().name == "lava"',), ('bot.place("dirt")',)),
    Rule((), ("bot.step()",)),
)


@pytest.fixture(scope="module")
def grounds():
    return Grounds(load_rules("survival"), seed=0)


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


def wandering_policies(drill, start, rng, count):
    """Random changes, one after another; those that make an episode longer are kept."""
    instructions, policy, longest = Instructions(drill, start), WALK, 0
    for _ in range(count):
        mutator = Mutator(policy, drill, 0, instructions, rng)
        for mutant in [mutator.mutant() for _ in range(40)] if mutator.has_turns else ():
            if (ticks := drill.run(mutant, [0], Shaping())[0].ticks) >= longest:
                policy, longest = mutant, ticks
        yield policy


@pytest.mark.parametrize("name", builtin_names())
def test_a_policy_does_in_practice_what_its_python_does_in_the_sandbox(grounds, sandbox, name):
    rng, kind, copy = Dice(name), (family(name), 2), grounds.world(family(name), 2, 0)
    until = rng.choice(["met", "left"])
    instances = grounds.instances(*kind)
    drill = RoomDrill(
        copy.body, instances, range(INSTANCES), until, grounds.compiler, grounds.meter
    )
    for number, policy in enumerate(wandering_policies(drill, copy.observe(), rng, 3)):
        source = function_source("policy", "A policy.", policy, until)
        assert read_policy(source) == (policy, until)
        episode, world = drill.run(policy, [number], Shaping())[0], grounds.world(*kind, number)
        with world.attempt(ticks=max(1, episode.ticks)):
            sandbox.run(Program(source), world.bot, {})
        assert (world.tick, world.digest()) == (episode.ticks, copy.digest()), source


def test_an_episode_does_not_depend_on_those_before_it(grounds):
    drill = Room(grounds, family("obsidian"), 3, "").drill("left")
    start = grounds.world(family("obsidian"), 3, 0).observe()
    for policy in wandering_policies(drill, start, Dice(0), 3):
        forwards = drill.run(policy, range(8), Shaping(1, 1, 1, 1, 1))
        assert forwards == drill.run(policy, range(7, -1, -1), Shaping(1, 1, 1, 1, 1))[::-1]


def test_every_tick_is_charged_and_the_limit_ends_practice():
    grounds = Grounds(load_rules("survival"), seed=1)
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
    ['bot.place("no_such_item")', "bot.goto(1, 2)", 'bot.step(bot.toward("nothing"))', "print(1)"],
)
def test_what_the_interpreter_lacks_cannot_be_run(grounds, action):
    drill = Room(grounds, family("moat"), 1, "").drill("left")
    assert drill.can_run(BRIDGE)
    assert not drill.can_run((Rule((), (action,)),))
