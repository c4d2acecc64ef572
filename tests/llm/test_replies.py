import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.llm.test_code_extraction import PROSE, seeded
from voyager_lite.llm.curriculum import goal_in
from voyager_lite.llm.replies import labelled, without_thinking
from voyager_lite.memory import Facts, Thing
from voyager_lite.parsing.programs import MAX_SOURCE
from voyager_lite.records import Goal
from voyager_lite.roles import Knowledge

KNOWN = Knowledge(
    Facts(things={"fine_planks": Thing("fine_planks", held=True), "tree": Thing("tree", "block")})
)


@pytest.mark.parametrize(
    "line",
    [
        "Task: x",
        "**Task:** x",
        "### TASK: `x`",
        "2. Task 1: x",
        "**Task:**\nx",
        "## Task\n\nx",
        'Sure! {"reason": "The task: none", "task": "x",} Good luck.',
        '```json\n{\n  "Tasks": [\n    "x",\n  ],\n}\n```',
        '{"a": ' * 5000 + '{"task": "x"}',
    ],
    ids=lambda line: line[:20],
)
def test_a_label_is_found_in_any_markdown_or_json(line):
    assert labelled(f"The task: is this\n{line}\n", "task") == ["x"]


def test_an_empty_label_does_not_take_the_next_one_for_its_value():
    assert labelled("Critique:\n**Success:** yes", "critique") == []


@pytest.mark.parametrize(
    "piece", ["task", "task\n", '"task": [', '"task": ["', '"task" ', "*", " "]
)
def test_a_reply_that_repeats_itself_up_to_the_limit_is_read(piece):
    assert len(labelled("Task: x\n" + piece * (MAX_SOURCE // len(piece)), "reason")) == 0
    assert labelled(piece * (MAX_SOURCE // len(piece)) + "\n.\n.\nTask: x", "task")[-1] == "x"


VALUES = st.lists(
    st.from_regex(r"[a-z]+( [a-z0-9_é]+){0,3}", fullmatch=True), min_size=1, max_size=4
)


@seeded
@given(VALUES, PROSE, st.sampled_from(["Step: {}", "- **STEP 2:** {}", "> step: `{}`", None]))
def test_labelled_values_come_back_in_order_from_any_form(values, prose, form):
    lines = "\n".join(map(form.format, values)) if form else json.dumps({"steps": values})
    assert labelled(f"{prose}{lines}\n{prose}", "step") == values


WORDS = ["get", "use", "on", "build", "reach", "3", "0", "9" * 30, "trees", "(", "x", "_", "-", "٣"]


@seeded
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), min_size=1, max_size=8))
def test_any_line_gives_a_goal_that_can_be_judged(words):
    goal = goal_in(" ".join(words), KNOWN)
    assert goal.count > 0 and goal.verb != "build" and len(goal.key) < 250


@pytest.mark.parametrize(
    ("line", "goal"),
    [
        ("Craft 4 Fine Planks.", Goal("get", "fine_planks", 4)),
        ("obtain a fine plank", Goal("get", "fine_planks")),
        ("Fine Planks", Goal("get", "fine_planks")),
        ("mine 3 trees", Goal("mine", "tree", 3)),
        ("mine 3 fine_planks", Goal("get", "fine_planks", 3)),
        ("use Fine Planks on trees", Goal("use", "tree", item="fine_planks")),
        ("reach layer 2", Goal("reach", "layer_2")),
        ("get 2 fine_planks (saw a log first)", Goal("get", "fine_planks", 2)),
        ("mine 3 trees - they are near", Goal("mine", "tree", 3)),
        ("get 1 fine_planks. Reason: it is new", Goal("get", "fine_planks")),
        ("Build a hut", Goal("other", "build a hut")),
        ("Build a hut, with a door.", Goal("other", "build a hut, with a door")),
    ],
)
def test_a_task_is_read_in_the_spelling_that_the_world_uses(line, goal):
    assert goal_in(line, KNOWN) == goal


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<|channel|>final<|message|>yes<|end|>", "yes"),
        ("<|channel|>final <|constrain|>json<|message|>yes<|return|>", "yes"),
        ("no<|end|><|start|>assistant<|channel|>final<|message|>yes", "yes"),
        ("<|channel|>analysis<|message|>yes, or else", ""),
        ("analysisWe might say no.assistantfinalyes", "yes"),
        ("analysis: it went well", "analysis: it went well"),
        ("<|channel>thought\nno<channel|>yes<end_of_turn>", "yes"),
        ("◁think▷no◁/think▷yes<|im_end|>", "yes"),
        ("<seed:think>no</seed:think>yes", "yes"),
    ],
)
def test_a_models_own_markup_is_taken_off(text, answer):
    assert without_thinking(text) == answer
