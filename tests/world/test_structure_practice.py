from voyager_lite.records.policies import INSTANCES
from voyager_lite.world import World, load_rules
from voyager_lite.world.practice.structures import StructurePractice, layout_of

RULES = load_rules("survival")
STANDING = {layout_of(room) for room in RULES.rooms}


def test_no_layout_that_stands_in_the_world_is_practised():
    # This family has so few layouts that plain draws often hit one.
    drawn = (World(RULES, seed, challenge="creeper:2").rooms[0] for seed in range(40))
    assert not STANDING.isdisjoint(map(layout_of, drawn))
    room = StructurePractice(RULES, 0).rooms("fortress_entrance")[2]
    assert STANDING.isdisjoint(layout_of(room.world(n).rooms[0]) for n in range(INSTANCES))


def test_some_instances_have_just_the_kit_and_some_have_more():
    room = StructurePractice(RULES, 0).rooms("fortress_entrance")[0]
    worlds = [room.world(n) for n in range(12)]
    spare = {world.bot.count("dirt") - world.rooms[0].kit["dirt"] for world in worlds}
    assert min(spare) == 0 < max(spare)


def test_there_is_nothing_to_practise_without_other_layouts():
    structures = {n: s.model_copy(update={"rooms": []}) for n, s in RULES.book.structures.items()}
    practice = StructurePractice(
        load_rules(RULES.book.model_copy(update={"structures": structures})), 0
    )
    assert practice.rooms("temple_entrance") == practice.rooms("stone") == practice.rooms("?") == []
