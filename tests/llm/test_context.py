"""What a prompt keeps of a list that is too long, and what it says of the rest."""

from dataclasses import replace

import pytest

from voyager_lite.llm import context
from voyager_lite.llm.inventory import MOST_COUNTED, MOST_NAMED, state
from voyager_lite.memory import Fact, Facts
from voyager_lite.records import Goal, Hint, Need, Observation, Outcome, Sighting, Task
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.world import World

BARE = Observation(0, 0, 0, 0, 1, "glade", False, {}, {})
FOODS = {f"food{n}": 50 + n for n in range(60)}


def hoard(**more):
    """A player with one piece of red_shard under a heap of food."""
    marks = dict.fromkeys(FOODS, ("food",))
    return replace(BARE, inventory=FOODS | {"red_shard": 1}, marks=marks, **more)


@pytest.mark.parametrize("about", ["needs 2 red_shard", "Two Red Shards.", "any shard", "get gem"])
def test_a_long_inventory_keeps_what_the_task_is_about(about):
    hints = dict.fromkeys(FOODS, (Hint("craft", "stew"),)) | {"red_shard": (Hint("craft", "gem"),)}
    assert "1 red_shard" in state(hoard(hints=hints), about)
    assert "red_shard" not in state(hoard(hints=hints), "sleep")


def test_an_ingredient_or_a_tool_is_kept_before_more_food():
    assert "1 red_shard" in state(hoard(hints={"red_shard": (Hint("craft", "gem"),)}))
    assert "1 red_shard" in state(hoard(uses_left={"red_shard": 5}))


def test_a_cut_inventory_says_how_much_is_left_out():
    assert f", and {61 - MOST_COUNTED - MOST_NAMED} more kinds\nBeside" in state(hoard())
    assert "Also held" not in state(replace(BARE, inventory={"red_shard": 1}))


def test_a_sample_says_how_much_is_left_out_and_hides_no_better_tool():
    picks = [f"{metal}_pick" for metal in ("tin", "lead", "zinc")]
    products = [*(f"c{n}_bed" for n in range(30)), *picks]
    observation = replace(
        BARE,
        uses_left={"old_pick": 3},
        hints={"rod": tuple(Hint("craft", name) for name in products)},
        seen=tuple(Sighting(f"rock{n}", "block", 1, 0, 0, 0) for n in range(30)),
    )
    situation = Situation(0, 1, observation, Knowledge())
    shown, rest = context.leads(situation)
    assert (shown.count("_pick"), shown.count("_bed"), rest) == (3, 2, "and 28 more")
    assert context.untouched(situation, True)[-1] == f"and {30 - context.MOST_SEEN} more"


def test_a_need_shows_the_choice_that_is_held_and_that_there_are_others():
    fact = Fact("craft", "box", needs=(Need("input", tuple("abcde")),), times=1)
    assert context.fact_lines([fact], Facts(), {"e"}) == [
        "craft box: needs 1 e or a or b or others"
    ]


def test_the_coder_is_told_how_to_get_what_the_notes_mention_and_the_player_lacks():
    fact = Fact("mine", "vein", gained={"red_shard": 1}, times=1)
    task, facts = Task(Goal("get", "gem"), context="It takes red shards."), Facts({fact.key: fact})
    assert context.facts_toward(task, facts, held={}) == [fact]
    assert context.facts_toward(task, facts, held={"red_shard"}) == []


def test_a_printed_map_keeps_its_rows_and_their_order():
    world, wide = World(), "." * 900
    with world.attempt(ticks=1) as events:
        for row in ("###", "#.#", "#.#", "###", wide):
            world.bot.say(row)
    shown = context.feedback(Outcome(BARE, BARE, tuple(events)), ())
    assert shown == ["###", "#.# (printed 2 times)", "###", wide]
