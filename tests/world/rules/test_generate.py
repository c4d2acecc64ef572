import pytest

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import words
from voyager_lite.world.rules.chain import builtin_names
from voyager_lite.world.rules.check import depths, obtainable, unreachable
from voyager_lite.world.rules.deeds import list_deeds
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import read_rulebook, to_toml


def names(book):
    tables = (
        book.blocks,
        book.creatures,
        book.meters,
        book.tags,
        book.fields,
        book.use,
        book.place,
    )
    slots = [item.slot for item in book.items.values() if item.slot]
    named = [*book.item_names(), *book.biome_names(), *book.world.achievements, *slots]
    return named + [name for table in tables for name in table]


def recipes(book):
    return {(d.verb, d.name, d.needs) for d in list_deeds(book) if d.verb in ("craft", "smelt")}


@pytest.mark.parametrize("base", builtin_names())
@pytest.mark.parametrize("seed", range(8))
def test_every_combination_is_solvable_and_survives_a_file(base, seed, tmp_path):
    book, grow = read_rulebook(base), 97 * seed if seed & 4 else 0
    variant = generate(book, rename=bool(seed & 1), rewire=bool(seed & 2), grow=grow, seed=seed)
    assert len(obtainable(variant)) == len(obtainable(book)) + grow
    (tmp_path / "variant.toml").write_text(to_toml(variant), encoding="utf-8")
    assert read_rulebook(tmp_path / "variant.toml") == variant


@pytest.mark.parametrize("option", [{"rename": True}, {"rewire": True}, {"grow": 50}], ids=str)
def test_the_seed_decides_the_variant(overworld, option):
    first, again, other = (to_toml(generate(overworld, seed=s, **option)) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("base", builtin_names())
def test_renaming_replaces_each_word_by_its_own_new_one(base):
    book = read_rulebook(base)
    renamed = generate(book, rename=True)
    pairs = {
        pair
        for old, new in zip(names(book), names(renamed), strict=True)
        for pair in zip(words(old), words(new), strict=True)
    }
    old_words, new_words = map(set, zip(*pairs, strict=True))
    assert len(old_words) == len(new_words) == len(pairs)
    assert not old_words & new_words
    assert list(renamed.milestones) == list(book.milestones)
    assert [b.look for b in renamed.blocks.values()] == [b.look for b in book.blocks.values()]
    assert list(depths(renamed).values()) == list(depths(book).values())


@pytest.mark.parametrize("seed", range(10))
def test_rewiring_changes_most_recipes_and_all_tools_but_not_the_tech_order(overworld, seed):
    rewired = generate(overworld, rewire=True, seed=seed)
    kept = recipes(overworld) & recipes(rewired)
    assert len(kept) <= len(recipes(overworld)) / 2
    tools = {n for refs in overworld.milestones.values() for n in overworld.members(*refs)}
    assert not tools & {name for _, name, _ in kept}
    assert depths(rewired) == depths(overworld)
    for _, product, needs in recipes(rewired):
        inputs = [name for need in needs if need.role == "input" for name in need.names]
        assert len({product, *inputs}) == len(inputs) + 1
        assert max(need.count for need in needs) <= 9


@pytest.mark.parametrize("count", [1, 2, 3, 40, 41, 500, 2000])
def test_growing_adds_exactly_so_many_items_beyond_the_old_ones(overworld, count):
    grown = generate(overworld, grow=count)
    depth, old = depths(grown), depths(overworld)
    added = depth.keys() - old.keys()
    assert len(added) == count
    assert not unreachable(grown)
    assert min(depth[name] for name in added) > old["diamond_pickaxe"]


def test_each_grown_tier_needs_the_pick_of_the_one_before(overworld):
    grown = generate(overworld, grow=200)
    ores = [block for name, block in grown.blocks.items() if name not in overworld.blocks]
    picks = grown.members("#pickaxes")[-6:]
    assert [grown.members(ore.tool) for ore in ores] == [picks[tier:] for tier in range(5)]


@pytest.mark.parametrize("count", [-1, 8000, 10**12])
def test_growth_past_the_limit_is_refused(overworld, count):
    with pytest.raises(BadInput, match="can grow by 0 to"):
        generate(overworld, grow=count)


def test_a_rulebook_with_no_tool_cannot_grow(read_text):
    with pytest.raises(BadInput, match="no crafted mining tool"):
        generate(read_text(""), grow=5)


@pytest.mark.parametrize("seed", range(2))
def test_rewiring_puts_no_loot_in_a_recipe_that_had_none(seed):
    def without_structures(book):
        terrain = [s for s in book.terrain if not (s.block and book.blocks[s.block].enters)]
        return set(depths(book.model_copy(update={"terrain": terrain})))

    book = read_rulebook("survival")
    assert without_structures(book) <= without_structures(generate(book, rewire=True, seed=seed))
