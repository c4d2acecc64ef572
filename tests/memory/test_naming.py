import random
from collections import Counter

import pytest

from voyager_lite.memory import Facts, beliefs_of
from voyager_lite.memory.naming import Naming
from voyager_lite.records import Event, Need, Observation

VARIETIES, KINDS = ("ruby", "tin", "opal", "jade"), ("lode", "bar", "cup", "helm")
SPELLINGS = {
    "plain": lambda *words: "_".join(words),
    "reversed": lambda *words: "_".join(reversed(words)),
    "shuffled": lambda *words: "_".join(random.Random(str(words)).sample(words, len(words))),
    "joined": lambda *words: "".join(words),
    "joined and reversed": lambda *words: "".join(reversed(words)),
}


def naming_of(names, links, groups):
    naming = Naming()
    naming.update(set(names), Counter(links), set(groups))
    return naming


@pytest.mark.parametrize("seed", range(5))
def test_evidence_that_is_replaced_leaves_no_trace(seed):
    dice, naming = random.Random(seed), Naming()
    for _ in range(20):
        spell = SPELLINGS[dice.choice(["plain", "plain", "shuffled", "joined"])]
        names = dice.sample([spell(each, kind) for each in VARIETIES for kind in KINDS], 12)
        links = [tuple(dice.sample(names, 2)) for _ in range(dice.randrange(40))]
        groups = [tuple(dice.sample(names, 2)) for _ in range(dice.randrange(4))]
        naming.update(set(names), Counter(links), set(groups))
        fresh = naming_of(names, links, groups)
        assert [*map(naming.kind, names)] == [*map(fresh.kind, names)]
        assert [*map(naming.parts, names)] == [*map(fresh.parts, names)]


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_part_that_passes_to_a_product_is_a_variety_wherever_it_stands(spelling):
    spell = SPELLINGS[spelling]
    names = [spell(variety, kind) for variety in VARIETIES for kind in KINDS]
    links = [(spell(each, "bar"), spell(each, kind)) for each in VARIETIES[:3] for kind in KINDS]
    naming = naming_of(names, links, ())
    assert naming.kind(spell("jade", "cup")) == "cup"
    assert naming.variety(spell("jade", "cup")) == ["jade"]


def test_the_part_that_alternatives_share_is_their_kind():
    group = ("pick_tin", "pick_ruby")
    assert naming_of(group, (), [group]).kind("helm_opal") == "helm"


def test_no_word_order_is_assumed():
    assert naming_of(["tin_cup", "ruby_cup"], (), ()).kind("tin_cup") == "tin_cup"


def test_names_are_ignored_once_they_have_shown_no_relation():
    links = [(f"a{n}_b{n}", f"c{n}_d{n}") for n in range(40)]
    assert naming_of(["tin_cup"], links[:5], ()).share_a_part("tin_cup", "tin_bar")
    assert not naming_of(["tin_cup"], links, ()).share_a_part("tin_cup", "tin_bar")


def test_tools_that_the_world_accepts_for_one_purpose_are_alike_whatever_their_names():
    events = [
        Event("mine", "rock", "", refusal="missing", needs=(Need("tool", ("foo", "baz")),)),
        Event("craft", "foo", "", needs=(Need("input", ("tin",), 3),), gained={"foo": 1}),
    ]
    facts = Facts()
    facts.absorb(Observation(0, 0, 0, 0, 1, "", False, {}, {}), events, 1)
    worked = beliefs_of(facts).analogies.worked
    assert worked(facts.about("craft", "baz")) == [facts.about("craft", "foo")]
    assert worked(facts.about("craft", "qux")) == []
