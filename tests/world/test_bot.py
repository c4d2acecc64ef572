import inspect

import pytest

from tests.world.yard import yard
from voyager_lite import ActionFailed, World
from voyager_lite.errors import AttemptOver
from voyager_lite.world import Bot, load_rules


def refusal(call, *arguments) -> ActionFailed:
    with pytest.raises(ActionFailed) as caught:
        call(*arguments)
    return caught.value


def test_counts_are_items_wanted_and_a_station_goes_beside_the_player():
    world = World(inventory={"oak_log": 2})
    world.bot.craft("oak_planks", 8)
    world.bot.craft("Crafting Table")
    world.bot.place("minecraft:crafting_table")
    assert world.bot.inventory() == {"oak_planks": 4}
    assert "crafting_table" in world.bot.observe().beside.values()


def test_every_recipe_works_with_exact_inputs_and_changes_nothing_with_one_short():
    rules = load_rules("overworld")
    recipes = [deed for deed in rules.deeds if deed.verb in ("craft", "smelt")]
    assert len(recipes) > 250
    for deed in recipes:
        exact: dict[str, int] = {}
        for need in deed.needs:
            exact[need.names[0]] = exact.get(need.names[0], 0) + need.count
        short = exact | {deed.needs[0].names[0]: exact[deed.needs[0].names[0]] - 1}
        for inventory in (exact, short):
            world = World(rules, inventory=inventory)
            for station in (need.names[0] for need in deed.needs if need.role == "station"):
                world.bot.place(station)
            before, make = world.digest(), getattr(world.bot, deed.verb)
            if inventory is exact:
                make(deed.name)
                assert world.bot.inventory() == deed.gives, deed
            else:
                assert refusal(make, deed.name).kind == "missing", deed
                assert world.digest() == before, deed


def test_a_missing_station_missing_inputs_and_both_read_differently():
    def message(inventory, place):
        world = World(inventory=inventory | {"crafting_table": 1})
        if place:
            world.bot.place("crafting_table")
        return str(refusal(world.bot.craft, "furnace"))

    no_station, no_inputs, neither = (
        message({"cobblestone": 8}, place=False),
        message({"cobblestone": 3}, place=True),
        message({}, place=False),
    )
    assert "crafting_table" in no_station and "cobblestone" not in no_station
    assert "8 cobblestone" in no_inputs and "have 3" in no_inputs and "table" not in no_inputs
    assert "crafting_table" in neither and "have 0" in neither


@pytest.mark.parametrize("ring", ["wall", "fire"])
def test_a_walled_off_tile_is_unreachable_at_once(ring):
    world = yard(ring)
    with world.attempt(ticks=2000):
        error = refusal(world.bot.goto, 10, 0)
    assert error.kind == "unreachable" and "unreachable" in str(error)
    assert world.tick < 20


def test_a_far_wall_is_only_learned_of_by_going_to_look():
    world = yard("wall", radius=12)
    assert refusal(world.bot.goto, 30, 0).kind == "unreachable"
    assert 20 < world.tick < 400


def test_the_bot_digs_through_what_it_can():
    world = yard("tree")
    world.bot.goto(9, -2)
    seen = world.bot.observe()
    assert (seen.x, seen.y) == (9, -2) and seen.inventory["tree"] >= 1


def test_a_player_shut_in_without_a_tool_smashes_a_way_out_and_gains_nothing():
    world = yard("rock")
    world.bot.explore(ticks=60, direction="east")
    assert world.bot.observe().x > 10 and world.bot.inventory() == {}


def test_the_bot_knows_nothing_of_tiles_out_of_view():
    world = yard("tree", radius=9)
    assert refusal(world.bot.mine, "tree").kind == "not_found"
    assert world.bot.explore("tree")
    world.bot.mine("tree", 2)
    assert world.bot.count("tree") == 2


def test_the_text_gives_counts_offsets_and_neighbours():
    world = yard(inventory={"tree": 3, "bush": 1, "post": 1, "rock": 1})
    places = {(4, 1): "tree", (-3, -4): "tree", (1, 0): "bush", (0, 1): "post", (0, -1): "rock"}
    for at, block in places.items():
        world.bot.place(block, at=at)
    world.bot.place("tree", at=(2, -1))
    world.bot.goto(0, 0)
    text = str(world.observe())
    assert "3 tree (+2, -1)" in text
    assert "Beside: west lawn, east bush, north rock, south post" in text


def test_digging_down_needs_a_tool_but_climbing_up_does_not():
    assert "pick" in str(refusal(yard().bot.goto, 0, 0, 1))
    world = yard(layer=1)
    world.bot.goto(0, 0, layer=0)
    assert world.bot.observe().layer == 0


def test_a_search_ends_early_when_the_last_tool_wears_out():
    world = yard(inventory={"pick": 1})
    assert world.bot.explore("tree", layer=1) is False
    assert world.bot.inventory() == {"rock": 3}


def test_a_typo_suggests_only_a_name_that_has_been_shown():
    bot = World(inventory={"oak_log": 1}).bot
    assert "Did you mean oak_planks?" in str(refusal(bot.craft, "oak_plnks"))
    assert "diamond" not in str(refusal(bot.craft, "dimond_pickaxe"))


@pytest.mark.parametrize(
    "call", [("craft", 3), ("mine", "stone", "2"), ("goto", 0.5, 0), ("explore", None, 9)]
)
def test_a_bad_argument_is_a_refusal(call):
    name, *arguments = call
    assert refusal(getattr(World().bot, name), *arguments).kind == "bad_argument"


def test_an_attempt_ends_exactly_at_its_budget():
    world = yard()
    with pytest.raises(AttemptOver, match="ticks"), world.attempt(ticks=70):
        world.bot.wait(100)
    assert world.tick == 70


def test_death_ends_an_attempt_and_the_player_returns_with_the_inventory():
    world = World(inventory={"dirt": 1})
    with pytest.raises(AttemptOver, match="died"), world.attempt(ticks=10_000) as events:
        world.bot.wait(10_000)
    assert events[-1].verb == "die"
    with world.attempt(ticks=1):
        seen = world.observe()
    assert seen.inventory["dirt"] == 1 and seen.meters["health"] == (20, 20)


def test_an_event_names_what_was_used_and_no_alternative():
    world = World(inventory={"birch_planks": 4})
    with world.attempt(ticks=10) as events:
        world.bot.craft("stick", 8)
    (event,) = events
    assert (event.times, event.gained) == (2, {"stick": 8})
    assert [(need.names, need.count) for need in event.needs] == [(("birch_planks",), 2)]


def test_the_hint_levels_tell_more_or_less():
    def hints(level):
        world = World(inventory={"oak_log": 1}, hints=level)
        assert world.bot.observe().hints == {}
        return {hint.product: hint for hint in world.observe().hints["oak_log"]}

    assert hints("book")["oak_planks"].makes == 4 and hints("book")["campfire"].needs
    assert hints("feedback")["oak_planks"].verb == "craft"
    assert not any(hint.needs or hint.makes for hint in hints("feedback").values())
    assert hints("opaque") == {}


def test_an_opaque_world_names_one_thing_and_falls_silent_after_five_refusals():
    world = World(hints="opaque")
    told = [str(refusal(world.bot.craft, "iron_pickaxe")) for _ in range(6)]
    assert all("iron_ingot" in text and "stick" not in text for text in told[:5])
    assert "iron_ingot" not in told[5]
    replayed = World(hints="opaque")
    replayed.replay(world.actions)
    assert "iron_ingot" not in str(refusal(replayed.bot.craft, "iron_pickaxe"))


def test_buckets_fishing_farming_armour_and_sleep_work():
    kit = ["bucket", "fishing_rod", "wooden_hoe", "wheat_seeds", "iron_helmet", "white_bed"]
    world = World(seed=1, inventory=dict.fromkeys([*kit, "diamond_sword"], 1))
    bot = world.bot
    bot.equip("iron_helmet")
    bot.use("wooden_hoe", on="grass_block")
    bot.place("wheat_seeds")
    assert bot.near("young_wheat")
    bot.wait(310)
    assert bot.near("wheat")
    assert bot.explore("water")
    bot.use("bucket", on="water")
    for _ in range(8):
        bot.use("fishing_rod", on="water")
    assert bot.count("water_bucket") and bot.count(["cod", "salmon", "pufferfish"])
    bot.place("white_bed")
    assert "day" in str(refusal(bot.sleep))
    while not bot.observe().night:
        bot.wait(10)
    bot.sleep()
    assert not bot.observe().night and bot.observe().equipped == ("iron_helmet",)


def test_every_primitive_is_documented_and_none_plans():
    primitives = {n: f for n, f in vars(Bot).items() if inspect.isfunction(f) and n[0] != "_"}
    assert all(primitive.__doc__ for primitive in primitives.values())
    assert refusal(World(inventory={"oak_log": 9}).bot.craft, "stick").kind == "missing"


@pytest.mark.parametrize(("planks", "logs_left"), [(993, 4), (999, 5)])
def test_a_craft_that_would_not_fit_is_refused_and_spends_nothing(planks, logs_left):
    world = World(inventory={"oak_log": 5, "oak_planks": planks})
    with pytest.raises(ActionFailed, match="no room for more oak_planks"):
        world.bot.craft("oak_planks", 8)
    assert world.bot.inventory() == {
        "oak_log": logs_left,
        "oak_planks": planks + 4 * (5 - logs_left),
    }


def test_no_smelt_or_returned_container_is_lost_for_lack_of_room():
    cake = {"wheat": 3, "milk_bucket": 3, "sugar": 2, "egg": 1, "bucket": 998}
    ore = {"raw_iron": 1, "coal": 1, "iron_ingot": 999}
    world = World(inventory=cake | ore | {"furnace": 1, "crafting_table": 1})
    world.bot.place("furnace")
    world.bot.place("crafting_table")
    before = world.bot.inventory()
    with pytest.raises(ActionFailed, match="no room for more iron_ingot"):
        world.bot.smelt("iron_ingot")
    with pytest.raises(ActionFailed, match="no room for more bucket"):
        world.bot.craft("cake")
    assert world.bot.inventory() == before


def test_mining_with_a_full_stack_says_that_the_drop_was_left():
    world = World(inventory={"dirt": 999})
    with world.attempt(ticks=50) as events:
        world.bot.mine("grass_block")
    assert events[-1].text == "Mined grass_block; had no room for dirt."
