"""Under `survival`, the ids and the masks agree with the basic Bot's senses and with the engine."""

import gymnasium as gym
import numpy as np
import pytest

import voyager_lite as vl
from tests.envs.test_challenge import CHALLENGE, own_family, part, reference_actions
from voyager_lite.envs.observations import MOST_COUNT
from voyager_lite.world.bot import room_senses
from voyager_lite.world.challenges.catalogue import builtin_names
from voyager_lite.world.engine.layout import WAYS
from voyager_lite.world.engine.mechanics.layout import MEASURES

OVERWORLD = "VoyagerLite/Overworld-v0"
PLANES = ("facing", "level", "light", "mark", "fixed", "item", "amount")


def moments(name, count):
    """The environment, with its observation, at some ticks of a reference solution."""
    world = reference_actions(f"{name}:4", seed=0)
    env = gym.make(CHALLENGE, challenge=name, level=4).unwrapped
    env.reset(seed=0)
    for tick, action in enumerate(world.actions):
        ids, *_ = env.step(env.action_for(action))
        if tick % (1 + world.tick // count) == 0:
            yield env, ids


def assert_tiles_are_as_sensed(env, ids):
    rules, (width, height) = env.rules, env.rules.book.world.view
    planes = [part(env, ids, name) for name in ("blocks", "creatures")]
    planes += [part(env, ids, f"tile_{name}") for name in PLANES]
    for index, shown in enumerate(zip(*planes, strict=True)):
        block, creature, facing, level, light, mark, fixed, item, amount = shown
        dx, dy = index % width - width // 2, index // width - height // 2
        tile = room_senses.tile(env.world.body, dx, dy)
        assert (rules.blocks[block], rules.creatures[creature]) == (tile.name, tile.creature)
        assert (WAYS[facing], light, fixed) == (tile.facing or "west", tile.light, tile.fixed)
        # The Bot also gives the strength of a source, which its block already implies.
        is_source = rules.tables[0]["mechanics"]["parts"][block]["sends"][1:].max() & 7
        assert level == min(tile.level, 30) or (is_source and level == 0)
        port = 16 + tile.input if tile.input else 32 + tile.output if tile.output else 0
        assert (mark, amount) == (tile.mark or port, sum(tile.holds.values()))
        assert rules.items[item - 1] in tile.holds if item else not tile.holds


def assert_goal_is_as_sensed(env, ids):
    goal, (x, y), rules = env.world.bot.goal(), env.world.bot.position(), env.rules
    assert part(env, ids, "exit") == [24 + goal.exit[0] - x, 24 + goal.exit[1] - y]
    assert part(env, ids, "exit_open") == [goal.is_open]
    assert part(env, ids, "light") == [0 if env.world.observe().night else 100]
    assert np.count_nonzero(part(env, ids, "condition_measure")) == len(goal.conditions)
    for n, condition in enumerate(goal.conditions):
        fields = ("measure", "mark", "after_test", "at_least", "at_most", "count", "met")
        assert [part(env, ids, f"condition_{field}")[n] for field in fields] == [
            1 + MEASURES.index(condition.measure),
            condition.mark,
            condition.after_test,
            condition.at_least or 0,
            MOST_COUNT if condition.at_most is None else condition.at_most,
            max(0, condition.count),
            condition.met,
        ]
        things = {"blocks": rules.blocks, "creatures": rules.creatures}
        known = things.get(condition.measure, ("", *rules.items))
        named = part(env, ids, "condition_names")[8 * n : 8 * n + 8]
        assert tuple(known[name] for name in named if name) == condition.names
    assert [ticks for ticks in part(env, ids, "test_ticks") if ticks] == [
        s.ticks for s in goal.test
    ]
    for n, step in enumerate(goal.test):
        for field in ("inputs", "on", "off"):
            bits = sum(1 << (port - 1) for port in getattr(step, field))
            assert part(env, ids, f"test_{field}")[n] == bits


@pytest.mark.parametrize("name", builtin_names())
def test_the_ids_show_what_the_bot_senses_in_a_room(name):
    for env, ids in moments(name, 6):
        assert_tiles_are_as_sensed(env, ids)
        if not env.world.passed:
            assert_goal_is_as_sensed(env, ids)


def test_rock_hides_what_is_behind_it_in_the_open_world():
    env = gym.make(OVERWORLD, rules="survival").unwrapped
    world = vl.World("survival", 0, {"torch": 9, "iron_pickaxe": 1}, layer=1, bot="basic")
    for _ in range(3):
        world.bot.dig(), world.bot.place("torch"), world.bot.step()
    ids = env.restore(world.snapshot())
    assert part(env, ids, "blocks").count(0) > 20
    assert max(part(env, ids, "tile_light")) > 0
    assert_tiles_are_as_sensed(env, ids)


def test_a_room_is_dark_only_in_its_own_night(tmp_path):
    path = own_family(tmp_path, "room.night = (2, 4)")
    env = gym.make(CHALLENGE, challenge=path).unwrapped
    env.reset(seed=0)
    assert [part(env, env.step(0)[0], "light")[0] for _ in range(5)] == [100, 0, 0, 100, 100]


@pytest.mark.parametrize("name", builtin_names())
def test_the_mask_allows_just_the_actions_that_the_engine_does_not_refuse(name):
    env = gym.make(OVERWORLD, rules="survival").unwrapped
    names = env.action_names
    # Moves also turn, and the engine does not say whether `sleep` had an effect.
    tried = [n for n in range(5, len(names)) if names[n] not in ("sleep", "step_back")]
    for challenge, _ in moments(name, 3):
        body, held = challenge.world.body, [*challenge.world.bot.inventory(), "stone"]
        env.world = challenge.world
        mask, before = (
            env.action_masks(),
            (body.states.copy(), body.bag.copy(), body.mechanics.copy()),
        )
        for n in tried:
            if mask[n] or "_" not in names[n] or any(names[n].endswith(item) for item in held):
                body.step(n)
                assert body.mechanics[0]["acted"] == mask[n], names[n]
                body.states[:], body.bag[:], body.mechanics[:] = before


def test_one_hot_writes_names_in_binary_and_counts_as_logarithms(tmp_path):
    path = own_family(tmp_path, "room.kit.update(bread=7)")
    env = gym.make(CHALLENGE, challenge=path, observation="onehot").unwrapped
    vector, digits = env.reset(seed=0)[0], len(env.rules.items).bit_length()
    items, counts = vector[-22 - 19 * digits : -22], vector[-22:-3]
    assert items[:digits] @ 2 ** np.arange(digits) == 1 + env.rules.items.index("bread")
    assert counts.tolist() == pytest.approx([3 / 15, *[0] * 18])
