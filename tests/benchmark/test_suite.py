import hashlib
import tomllib
from pathlib import Path

import pytest
import yaml

from voyager_lite.benchmark.agents import find_agent
from voyager_lite.benchmark.protocol import protocol_for
from voyager_lite.benchmark.suite import BUILT_IN, MIXED, group_of, read_suite, rooms_in
from voyager_lite.errors import BadInput
from voyager_lite.llm.client import litellm
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import GROUPS
from voyager_lite.world.challenges.drawing import draw_rooms

V1 = read_suite("v1")
TEXT = BUILT_IN["v1"].read_text(encoding="utf-8")


def families(stream):
    return {family.name for line in stream for family, _ in rooms_in(line)}


def test_v1_is_pinned():
    """Scores rest on these. A change to either needs a suite v2 instead."""
    rules, drawn = load_rules("survival"), hashlib.sha256()
    for line in V1.test.challenges:
        for room in draw_rooms(rules.book, rooms_in(line), 0, items=rules.items):
            drawn.update(room.model_dump_json(exclude_defaults=True).encode())
    assert (V1.hash, drawn.hexdigest()[:16]) == ("e0738b29da6239b6", "b7d9a7bbbf0b967c")


def test_the_test_split_has_seeds_families_and_dungeons_that_dev_lacks():
    assert V1.test.first_seed >= V1.dev.first_seed + 1000
    unseen = families(V1.test.challenges) - families(V1.dev.challenges + V1.dev.quick)
    assert {group_of(name) for name in unseen} == set(GROUPS)
    assert not any("+" in line for line in set(V1.dev.challenges) & set(V1.test.challenges))


@pytest.mark.parametrize("split", [V1.dev, V1.test])
def test_quick_covers_every_group(split):
    assert set(map(group_of, split.quick)) == {*GROUPS, MIXED}


def test_quick_costs_under_five_dollars_even_if_every_token_is_a_reply():
    price = litellm().model_cost["claude-sonnet-4-5"]["output_cost_per_token"]
    assert 0 < V1.quick_budget.tokens * price < 5


def test_nothing_recurs_in_the_control_stream():
    control = protocol_for(V1, "test", False, "control", False).challenges
    assert len(control) == len(families(control)) == len(families(V1.test.challenges))


def test_each_seed_has_its_own_names_and_a_change_of_rules_keeps_them():
    main, changed = (protocol_for(V1, "dev", False, s, False) for s in ("main", "recovery"))
    before, after, other = main.rulebook(0), changed.rulebook(0), main.rulebook(1)
    assert before.item_names() == after.item_names() != other.item_names()
    assert list(before.blocks) == list(after.blocks)
    assert before.reactions != after.reactions


def test_the_papers_protocol_is_that_of_the_experiments():
    path = Path(__file__).parents[2] / "experiments" / "configs" / "paper.toml"
    theirs = tomllib.loads(path.read_text(encoding="utf-8"))
    ours = find_agent("paper", "some/model").settings
    assert {k: v for k, v in theirs.items() if k not in ("stall", "prompt_tokens")} == {
        k: v for k, v in ours.items() if k != "critic"
    }


def test_a_copy_as_an_editor_saves_it_is_the_same_suite(tmp_path):
    text = TEXT.replace("[test]", "[Test]").replace("\n", "\r\n")
    (tmp_path / "copy.toml").write_bytes(text.encode("utf-8-sig"))
    assert read_suite(str(tmp_path / "copy.toml")).hash == V1.hash


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("instances = 1", "instances = 3", "needs another name"),
        ("instances = 1", "instance = 1", "Did you mean"),
        ('"maze:1"', '"mace:1"', "no challenge called"),
        ('"maze:1"', '"mine.py"', "built-in families only"),
        ('"maze:1"', '"maze:1\\nmaze:2"', "built-in families only"),
    ],
)
def test_a_mistake_in_a_suite_is_named(tmp_path, old, new, message):
    (tmp_path / "mine.toml").write_text(TEXT.replace(old, new))
    with pytest.raises(BadInput, match=message):
        read_suite(str(tmp_path / "mine.toml"))


def test_the_citation_is_of_this_version():
    root = Path(__file__).parents[2]
    citation = yaml.safe_load((root / "CITATION.cff").read_text(encoding="utf-8"))
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert (citation["version"], citation["license"]) == (project["version"], project["license"])
