import pytest

from voyager_lite.errors import BadInput
from voyager_lite.world.rules.chain import BUILTIN, MAX_CHARACTERS, builtin_names
from voyager_lite.world.rules.load import read_rulebook, to_toml


@pytest.mark.parametrize("name", builtin_names())
def test_a_written_rulebook_reads_back_equal_and_in_order(name, tmp_path):
    book = read_rulebook(name)
    (tmp_path / "copy.toml").write_text(to_toml(book), encoding="utf-8")
    copy = read_rulebook(tmp_path / "copy.toml")
    assert copy == book
    assert copy.model_dump_json() == book.model_dump_json()


def test_bom_crlf_case_blank_lines_and_a_title_change_nothing(overworld, tmp_path):
    text = (BUILTIN / "overworld.toml").read_text(encoding="utf-8")
    text = text.replace("oak", "Oak").replace("[blocks]", "[BLOCKS]").replace("needs", "Needs")
    messy = '\ufefftitle = "My World"\n' + text
    (tmp_path / "messy.toml").write_bytes(messy.replace("\n", "\r\n\r\n").encode())
    assert read_rulebook(tmp_path / "messy.toml") == overworld
    assert read_rulebook("Overworld") == overworld


def test_names_are_read_as_people_type_them(read_text):
    text = 'craft."{}" = {{ needs = {{ "{}" = 1, "{}" = 2 }}, at = "{}" }}'
    typed = text.format("Big Axe", "minecraft:iron_axe", "#Hard Pickaxes", "crafting-table")
    clean = text.format("big_axe", "iron_axe", "#hard_pickaxes", "crafting_table")
    assert read_text(typed, " Overworld") == read_text(clean, "overworld")


def test_a_family_value_may_be_part_of_a_name(read_text):
    book = read_text('families.a.big = { end = "_rock" }\nitems."{a}{a.end}" = {}')
    assert "big_rock" in book.items


def test_only_the_first_mistakes_are_listed(read_text):
    with pytest.raises(BadInput, match=r"^(.*\n){20}Mend these to see the rest\.$"):
        read_text(family("a", 500) + 'craft."{a}".needs = { "no_{a}" = 1 }')


def test_extending_merges_fields_and_appends_tags_and_terrain(read_text, overworld):
    book = read_text(
        """
        terrain = [{ block = "lava", chance = 0.5 }]
        blocks.oak_log = { hardness = 9, look = { accent = "#000000" } }
        tags.coals = ["flint"]
        craft.stick.makes = 5
        """,
        extends="overworld",
    )
    before, after = overworld.blocks["oak_log"], book.blocks["oak_log"]
    assert (after.hardness, after.drops) == (9, before.drops)
    assert (after.look.accent, after.look.colour) == ("#000000", before.look.colour)
    assert book.tags["coals"] == [*overworld.tags["coals"], "flint"]
    assert book.terrain[:-1] == overworld.terrain
    assert book.terrain[-1].block == "lava"
    assert book.craft["stick"][0].makes == 5
    assert book.craft["stick"][0].needs == overworld.craft["stick"][0].needs


def test_families_expand_in_keys_tags_and_strokes_and_keep_numbers(read_text):
    book = read_text(
        """
        terrain = [{ block = "{gem}_rock", chance = "{gem.share}" }]
        families.gem = { ruby = { share = 0.1 }, jade = { share = 0.2 } }
        families.cut = ["ring", "bead"]
        tags.gems = ["twig", "{gem}"]
        blocks."{gem}_rock".drops = { "{gem}" = 1 }
        craft."{gem}_{cut}".needs = { "{gem}" = 2 }
        """
    )
    assert list(book.craft) == ["ruby_ring", "ruby_bead", "jade_ring", "jade_bead"]
    assert book.craft["jade_bead"][0].needs == {"jade": 2}
    assert book.tags["gems"] == ["twig", "ruby", "jade"]
    assert [(s.block, s.chance) for s in book.terrain[1:]] == [
        ("ruby_rock", 0.1),
        ("jade_rock", 0.2),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "craft.pole.needs = { twog = 1 }",
            "craft.pole.needs: there is no item twog. Did you mean twig?",
        ),
        ('craft.pole.needs = { "#twigs" = 1 }', "craft.pole.needs: there is no tag #twigs"),
        ("craft.pole.needs = { twig = 0 }", "craft.pole[1].needs.twig: Input should be greater"),
        ("craft.health.needs = { twig = 1 }", "craft.health: a meter has the same name"),
        ("smelt.ash.needs = { twig = 1 }", "smelt.ash: no item is a fuel"),
        (
            "blocks.tree.hardnes = 2",
            "blocks.tree.hardnes: there is no such field here. Did you mean hardness?",
        ),
        ('blocks.tree.look.colour = "green"', "blocks.tree.look.colour: 'green' is not a colour"),
        ("blocks.tree.placed = true", "blocks.tree: there is no item tree"),
        ('blocks.tree.achievement = "chop"', "blocks.tree: there is no achievement chop"),
        (
            'tags.t = ["turf"]\nblocks.tree.tool = "#t"',
            "blocks.tree: #t includes turf, which is no item",
        ),
        ("creatures.tree = {}\nblocks.tree = {}", "blocks.tree: a creature has the same name"),
        ('creatures.imp.behaviour = "shoot"', "creatures.imp: a shooter needs a missile"),
        ('creatures.imp.missile = "imp"', "creatures.imp.missile: there is no flying creature imp"),
        (
            'creatures.imp = {}\nuse.u = { item = "twig", on = "imp", leaves = "turf" }',
            "use.u: there is no block imp",
        ),
        ("terrain = [{ chance = 0.5 }]", "terrain[1]: give exactly one of"),
        ('terrain = [{ block = "turf", layers = [3] }]', "terrain[1]: there is no layer 3"),
        (
            'terrain = [{ block = "turf", where = { wet = [0, 1] } }]',
            "terrain[1].where: there is no field wet",
        ),
        (
            'fields.a = {}\nterrain = [{ block = "turf", where = { a = [1, nan] } }]',
            "terrain[1].where: the range of a is empty",
        ),
        ("fields.a.add = { a = 1 }", "fields.a.add: there is no earlier field a"),
        (
            'layers = [{ fill = "turf", floor = "tree" }]',
            "layers[1].floor: tree is not a ground block",
        ),
        ("world.view = [4, 5]", "world.view: both sides must be odd"),
        (
            'families.gem = ["ruby"]\nitems."{gen}" = {}',
            "items.{gen}: there is no family gen. Did you mean gem?",
        ),
        (
            'families.gem = ["ruby"]\nitems."{gem}".fuel = "{gem.heat}"',
            "items.{gem}: gem ruby has no heat",
        ),
        ("families.gem = 3", "families.gem: Input should be a valid dictionary"),
        ('craft.pole.needs = { twig = 1, "Twig" = 2 }', "'twig' and 'Twig' are the same key"),
        ("[blocks]\nterrain = []", "blocks.terrain: it goes above the first [table]"),
        ("blocks.turf.trampled = true", "blocks.turf: a block that is trampled needs a wreck"),
        (
            'tags.t = ["twig"]\ncraft.pole.needs = { twig = 1, "#t" = 1 }',
            "craft.pole.needs: twig is in two of these",
        ),
        (
            "craft.pole = { needs = { twig = 1 }, makes = 4, returns = { pole = 1 } }",
            "craft.pole.returns: the product's count goes in makes",
        ),
        ("fields.a.bias = 1e300", "fields.a: a number is outside"),
        ("blocks = 3", "blocks: Input should be a valid dictionary"),
        ("[terrain]", "terrain: Input should be a valid list"),
        ("\n\nblocks = [", "Invalid value"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_entry(read_text, text, message):
    with pytest.raises(BadInput) as refusal:
        read_text(text)
    assert f"mine.toml: {message}" in str(refusal.value)


def test_all_mistakes_are_listed_each_with_the_file_that_holds_it(read_text, tmp_path):
    base = 'extends = "tiny.toml"\ncraft.pole.needs = { twog = 1 }'
    (tmp_path / "Base.toml").write_text(base, encoding="utf-8")
    with pytest.raises(BadInput) as refusal:
        read_text('sleep.at = "bunk"', extends="Base.toml")
    first, second = str(refusal.value).splitlines()
    assert "mine.toml: sleep.at" in first
    assert "Base.toml: craft.pole" in second


@pytest.mark.parametrize(
    ("base", "message"), [("mine.toml", "circle"), ("overwold", "Did you mean overworld?")]
)
def test_a_bad_base_is_refused(read_text, base, message):
    with pytest.raises(BadInput, match=f"mine.toml: extends: .*{message}"):
        read_text("", extends=base)


def test_a_folder_or_a_binary_file_is_refused(tmp_path):
    (tmp_path / "noise.toml").write_bytes(b"\xff\xfe\x00")
    for path in (tmp_path, tmp_path / "noise.toml"):
        with pytest.raises(BadInput, match=path.name):
            read_rulebook(path)


def family(name, size):
    return f"families.{name} = {[f'{name}{number}' for number in range(size)]}\n"


TOO_MUCH = {
    "longer than": "#" * MAX_CHARACTERS,
    "nests more than 8": "a = " + "[" * 5000 + "]" * 5000,
    "nests more": "a." * 500_000 + "a = 1",
    "families expand": family("a", 2000) + family("b", 2000) + 'items."{a}_{b}" = {}',
    "over 50,000 entries": family("a", 400) + family("b", 400) + 'items."{a}_{b}" = {}',
    "8,101 items": family("a", 90) + family("b", 90) + 'items."{a}_{b}" = {}',
    "200,000 names": family("a", 500) + 'tags.all = ["{a}"]\ncraft."{a}".needs = { "#all" = 1 }',
}


@pytest.mark.parametrize("message", TOO_MUCH)
def test_a_rulebook_past_a_limit_is_refused(read_text, message):
    with pytest.raises(BadInput, match=message):
        read_text(TOO_MUCH[message])
