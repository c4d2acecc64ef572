import ast
import random
from dataclasses import replace

import pytest

from voyager_lite.errors import BadInput
from voyager_lite.records import Goal, Origin, Program
from voyager_lite.skills_lib import Library, make_skill, read_skill, skill_files, skill_folder
from voyager_lite.skills_lib.family import families

HAT = '''def craft_{0}_hat(bot, count=1):
    """Make {0} hats, "by hand"."""
    if short := bot.lacks({1}, {2} * count):  # é
        craft_{0}_felt(bot, short)
    bot.craft("{0}_hat", count)
'''


def hat(colour, needs=None, each=2, source=HAT):
    text = source.format(colour, needs or f'"{colour}_felt"', each)
    text = text.replace('"by hand"."""', '\\"by hand\\"."""')
    return make_skill(Program(text, {"count": 1}), Goal("get", f"{colour}_hat"), Origin("test"))


def merged(*skills):
    library = Library({skill.name: skill for skill in skills})
    for family in list(families(skills, library.named)):
        library.put(family)
    return library


def trace(source, **arguments):
    """Every call that a source's last function makes, with the helpers stubbed."""
    calls = []

    class Recorder(dict):
        def __getattr__(self, name):
            return lambda *given: calls.append((name, given)) or 1

        def __missing__(self, name):
            return lambda _, *given: calls.append((name, given))

    namespace = {"__builtins__": Recorder()}
    exec(source, namespace)
    namespace[ast.parse(source).body[-1].name](Recorder(), **arguments)
    return calls


def test_near_duplicates_become_one_readable_skill_that_answers_to_every_name():
    hats = [hat("red"), hat("blue", each=3), hat("green")]
    library = merged(*hats)
    (family,) = library.skills.values()
    assert family.name == "craft_any_hat"
    assert '"blue_hat": ("blue_felt", 3, craft_blue_felt),' in family.source
    assert "felt, number, craft_felt = KINDS[kind]" in family.source
    assert library.named == {skill.name: skill for skill in hats}
    assert library.for_goal("get red_hat") == library.search("a red hat")[0] == hats[0]


@pytest.mark.parametrize("seed", range(20))
def test_the_family_does_for_each_kind_just_what_its_member_did(seed):
    dice = random.Random(seed)
    needs = ['"felt"', "'kind'", '["a", "b"]', '"ü\\n"', None]
    colours = dice.sample(["red", "blue", "green", "grey", "pink", "tan"], dice.randint(3, 6))
    hats = [hat(colour, dice.choice(needs), dice.randint(1, 2)) for colour in colours]
    library = merged(*hats)
    assert {name: skill.source for name, skill in library.named.items()} == {
        skill.name: skill.source for skill in hats
    }
    (family,) = library.skills.values()
    for skill in hats:
        assert trace(family.source, count=2, kind=skill.goal.name) == trace(skill.source, count=2)


@pytest.mark.parametrize(
    "change", [("bot.craft(", "kind = bot.craft("), ('"{0}_hat", count', 'f"{0}_{{count}}"')]
)
def test_code_that_a_table_would_change_is_left_apart(change):
    source = HAT.replace(*change)
    assert len(merged(*(hat(c, source=source) for c in ("red", "blue", "tan"))).skills) == 3


def test_a_mended_member_leaves_its_family_and_the_last_but_one_ends_it():
    library = merged(hat("red"), hat("blue"), hat("tan"))
    assert library.add(hat("red", each=5)).version == 2
    assert [m.name for m in library.skills["craft_any_hat"].members] == [
        "craft_blue_hat",
        "craft_tan_hat",
    ]
    library.remove("craft_tan_hat")
    assert set(library.skills) == set(library.named) == {"craft_red_hat", "craft_blue_hat"}


def test_a_members_calls_are_recorded_in_its_family():
    library = merged(hat("red"), hat("blue"), hat("tan"))
    library.record_calls([("craft_red_hat", "craft_red_felt", 1)])
    assert Library(dict(library.skills)).named["craft_red_hat"].calls == ("craft_red_felt",)


def test_a_family_survives_its_folder_and_a_broken_table_is_refused(tmp_path):
    (family,) = merged(hat("red"), hat("blue"), hat("tan")).skills.values()

    def written(skill):
        for name, text in skill_files(skill).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / skill_folder(skill.name)

    assert read_skill(written(family)) == family
    with pytest.raises(BadInput, match="one row for each member"):
        read_skill(written(replace(family, source=family.source.replace('"tan_hat":', '"x":'))))
    with pytest.raises(BadInput, match="different names"):
        read_skill(written(replace(family, members=family.members[:1] * 3)))
