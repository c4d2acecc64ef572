import random

import pytest

from voyager_lite.records import Goal, Origin, Program
from voyager_lite.skills_lib import Index, Library, find_entry, make_skill, split_redefined


def skill(name, body="pass", goal="thing", iteration=0):
    program = Program(f"def {name}(bot):\n    {body}\n")
    return make_skill(program, Goal("get", goal), Origin("test", iteration))


def library_of(*skills):
    return Library({skill.name: skill for skill in skills})


def test_a_skill_takes_its_name_description_and_mentions_from_its_source():
    source = 'K = 1\ndef _h(bot): other(bot, K)\ndef go(bot, n):\n    """Go\n    on."""\n    _h(n)'
    made = make_skill(Program(source), Goal("sleep"), Origin("test"))
    assert (made.name, made.description, made.mentions) == ("go", "Go on.", ("other",))
    assert find_entry("def f(x): pass") is find_entry("def f(") is None


def test_adding_again_bumps_the_version_and_refiles_the_skill():
    library = library_of(skill("b", iteration=2), skill("a", iteration=1))
    assert library.for_goal("get thing").name == library.search("b")[0].name == "b"
    assert library.add(skill("b", goal="gem")).version == 2
    assert library.for_goal("get thing").name == "a"
    assert library.search("gems") == [library.for_goal("get gem")]
    library.remove("b")
    assert (library.for_goal("get gem"), library.search("gem")) == (None, [])


def test_callers_and_sources_are_transitive_and_survive_cycles():
    library = library_of(skill("a", "c(bot)"), skill("b", "a(bot)"), skill("c", "b(bot)"))
    library.add(skill("unrelated"))
    assert [caller.name for caller in library.callers("a")] == ["b", "c"]
    assert set(library.sources("def f(bot): b(bot)")) == {"a", "b", "c"}
    assert set(library.sources("def f(bot): b(bot)", {"a": skill("a")})) == {"a", "b"}
    assert set(library.sources("def f(bot): unrelatde(bot)")) == {"unrelated"}


def test_a_redefined_skill_is_split_out_with_what_it_uses():
    source = "K = {}\nK[1] = 2\nJ = 3\ndef dig(bot): return K\ndef go(bot): dig(bot, J)\n"
    assert split_redefined(source, {"go"}) == (source, {})
    assert split_redefined(source, {"dig", "go"}) == (
        "J = 3\n\n\ndef go(bot): dig(bot, J)\n",
        {"dig": "K = {}\n\n\nK[1] = 2\n\n\ndef dig(bot): return K\n"},
    )


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("Iron Pickaxes", "craft_iron_pickaxe"),
        ("how do I make an irno pikaxe?", "craft_iron_pickaxe"),
        ("wood pick", "craft_wooden_pickaxe"),
        ("digging for iron", "mine_iron_ore"),
        ("berry", "eat_berries"),
        ('ore" OR NEAR(* --', "mine_iron_ore"),
    ],
)
def test_search_forgives_the_wording(query, best):
    names = "craft_iron_pickaxe craft_wooden_pickaxe craft_iron_axe mine_iron_ore eat_berries"
    library = library_of(*map(skill, names.split()))
    assert library.search(query)[0].name == best
    assert library.search("zzzz") == library.search("") == library.search(query, k=0) == []


@pytest.mark.parametrize("seed", range(5))
def test_the_ranking_does_not_depend_on_the_history(seed):
    rng, words = random.Random(seed), ["alpha", "alpine", "beta", "betta", "gamma", "delta"]
    grown, fresh, texts = Index(), Index(), {}
    for _ in range(60):
        key = str(rng.randrange(12))
        texts[key] = " ".join(rng.sample(words, 2))
        grown.put(key, texts[key])
        if rng.random() < 0.3:
            grown.remove(key)
            del texts[key]
    for key in sorted(texts):
        fresh.put(key, texts[key])
    assert grown.search("alpha beta gamma")
    assert [grown.search(word) for word in words] == [fresh.search(word) for word in words]
