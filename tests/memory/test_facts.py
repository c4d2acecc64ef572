from contextlib import suppress

from voyager_lite import ActionFailed, World
from voyager_lite.memory import Facts, beliefs_of


class Pupil:
    """Facts that are told of whatever is done in a world."""

    def __init__(self, **options):
        self.world, self.facts = World(seed=1, **options), Facts()
        self.facts.absorb(self.world.observe(), (), 0)

    def do(self, verb, *arguments):
        with self.world.attempt(2000) as events, suppress(ActionFailed):
            getattr(self.world.bot, verb)(*arguments)
        self.facts.absorb(self.world.observe(), events, 1)

    def gather(self, block, count):
        self.do("explore", block)
        for _ in range(count):
            self.do("explore", block)
            self.do("mine", block)

    def guess(self, verb, name):
        needs = beliefs_of(self.facts).needs(self.facts.about(verb, name))
        return {need.names[0]: need.count for need in needs}


def test_at_the_start_only_what_is_in_view_is_known():
    pupil = Pupil()
    assert set(pupil.facts.things) == {sighting.name for sighting in pupil.world.observe().seen}
    assert not any(fact.needs or fact.gained for fact in pupil.facts.entries.values())
    assert not beliefs_of(pupil.facts).plans


def test_a_refusal_teaches_what_is_lacking_and_a_success_what_it_gives():
    pupil = Pupil(inventory={"oak_planks": 1})
    pupil.do("craft", "stick")
    (need,) = pupil.facts.about("craft", "stick").needs
    assert need.count == 2 and "birch_planks" in need.names
    pupil.gather("oak_log", 1)
    pupil.do("craft", "oak_planks")
    pupil.do("craft", "stick")
    assert pupil.facts.about("craft", "stick").gives("stick") == 4
    plans = beliefs_of(pupil.facts).plans
    assert [plans[name].steps for name in ("oak_log", "oak_planks", "stick")] == [1, 2, 3]


def test_what_held_for_one_wood_is_guessed_for_another():
    pupil = Pupil(inventory={"oak_planks": 6, "birch_planks": 1, "crafting_table": 1})
    pupil.do("place", "crafting_table")
    pupil.do("craft", "oak_slab")
    assert pupil.guess("craft", "birch_slab") == {"birch_planks": 3, "crafting_table": 1}


def test_a_recipe_whose_kind_takes_more_inputs_than_have_hinted_at_it_is_doubted():
    pupil = Pupil(inventory={"oak_planks": 3, "stick": 2, "crafting_table": 1})
    pupil.do("place", "crafting_table")
    pupil.do("craft", "wooden_pickaxe")
    chance = beliefs_of(pupil.facts).analogies.chance
    assert chance(pupil.facts.about("craft", "iron_pickaxe")) < 0.3
    assert chance(pupil.facts.about("craft", "oak_slab")) > 0.7


def test_without_hints_names_are_guessed_by_analogy_and_dropped_when_refuted():
    pupil = Pupil(inventory={"oak_log": 1, "birch_log": 1, "oak_sapling": 1}, hints="opaque")
    assert "craft birch_planks" not in pupil.facts.entries
    pupil.do("craft", "oak_planks")
    assert pupil.facts.entries["craft birch_planks"].clues == ("birch_log",)
    pupil.do("craft", "iron_ingot")
    assert [fact.verb for fact in beliefs_of(pupil.facts).makers("iron_ingot")] == ["smelt"]


def test_a_circle_of_recipes_is_no_way_to_anything():
    pupil = Pupil(inventory={"bucket": 1})
    pupil.do("explore", "water")
    pupil.do("use", "bucket", "water")
    pupil.do("explore", "lava", 0, None, 2000)
    pupil.do("use", "water_bucket", "lava")
    assert pupil.facts.about("use", "lava", "water_bucket").gives("bucket") == 1
    assert "bucket" not in beliefs_of(pupil.facts).plans


def test_taking_back_its_own_station_is_no_way_to_one():
    pupil = Pupil(inventory={"oak_planks": 4})
    for verb in ("craft", "place", "mine"):
        pupil.do(verb, "crafting_table")
    assert pupil.facts.about("mine", "crafting_table").gives("crafting_table") == 1
    assert "crafting_table" not in beliefs_of(pupil.facts).plans


def test_adopted_facts_are_believed_but_nothing_counts_as_held():
    pupil = Pupil()
    pupil.gather("oak_log", 1)
    heir = Facts()
    heir.adopt(pupil.facts.entries, pupil.facts.things)
    assert "oak_log" in beliefs_of(heir).plans and not heir.is_held("oak_log")
