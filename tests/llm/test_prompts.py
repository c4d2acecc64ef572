import re
import shutil
from dataclasses import replace

import pytest

import voyager_lite as vl
from tests.glade import CHOP, IDLE
from tests.llm.server import in_turn
from voyager_lite.agent.retrieval import DefaultRetriever
from voyager_lite.learner import Learner
from voyager_lite.llm.curriculum import ModelCurriculum
from voyager_lite.llm.dialogue import Dialogue, Requests
from voyager_lite.llm.endpoint import tokens_in
from voyager_lite.llm.prompts import BUILT_IN, TRIM_ORDER, Prompts
from voyager_lite.sandbox.primitives import primitives_of
from voyager_lite.wiring.prompts import describe_bot
from voyager_lite.world import Bot, load_rules

PROMPTS = Prompts(
    {}, bot=describe_bot(), without=(), skills_kept=True, has_challenges=False, rounds=4, ticks=2000
)


def test_the_coder_is_shown_every_primitive():
    assert set(re.findall(r"^bot\.(\w+)\(", PROMPTS.system("coder"), re.M)) == {*primitives_of(Bot)}


def test_no_prompt_names_an_item():
    module = ", string, "  # Python's, in the list of those that a program can import
    texts = [
        PROMPTS.system("coder").replace(module, " "),
        *(path.read_text() for path in BUILT_IN.iterdir()),
    ]
    words = set(re.findall(r"\w+", re.sub(r"{[{%].*?[%}]}", "", " ".join(texts)).lower()))
    assert words & set(load_rules("overworld").items) == set()


def test_a_system_message_is_the_same_in_every_call(learn, server):
    server.script["coder"] = in_turn(CHOP, IDLE)
    learn(3)
    learn(5)
    assert len({request.system for request in server.requests}) == 3


def test_prompts_stay_in_budget_however_much_is_learned(tmp_path):
    sizes = []

    class Onlooker(Learner):
        def write(self, task, situation):
            views = {
                "curriculum": ModelCurriculum(None).view(situation) | {"complaint": ""},
                "coder": Dialogue().view(
                    task,
                    replace(situation, skills=DefaultRetriever().retrieve(task, situation)),
                    Requests(),
                ),
            }
            texts = (PROMPTS.system(role) + next(PROMPTS.user(role, views[role])) for role in views)
            sizes.append(sum(map(tokens_in, texts)))
            return super().write(task, situation)

    run = vl.learn(tmp_path / "run", coder=Onlooker(), iterations=160, gate=False)
    assert len(run.items) > 80
    assert max(sizes) < 4000
    assert sum(sizes[-40:]) < 1.2 * sum(sizes[40:80])


#: What users' own templates could rely on at the first release.
SHARED = "user_notes memory facts leads seen state"
RELEASED = {
    "coder": f"{SHARED} lessons earlier signs may_ask task skills sources round fault program "
    "feedback error critique",
    "curriculum": f"{SHARED} held done failed pursued questions complaint",
    "critic": "task state changes ticks feedback error shortfall",
}


def test_a_users_templates_still_find_every_released_name(learn, server, tmp_path):
    (tmp_path / "mine").mkdir()
    for role, names in RELEASED.items():
        parts = ["knowledge", "progress", "tasks"] if role == "curriculum" else []
        text = "".join(f'{{% include "{part}.jinja" %}}' for part in parts)
        text += "".join(f"{{{{ {name} }}}}" for name in names.split())
        (tmp_path / "mine" / f"{role}.jinja").write_text(text)
    server.script["coder"] = IDLE
    learn(prompts=tmp_path / "mine")
    assert [request.role for request in server.requests] == ["curriculum", "coder", "critic"]


def test_lists_are_dropped_in_the_stated_order():
    prompts = Prompts({"t.jinja": " ".join(f"{{{{ {name} | join }}}}" for name in TRIM_ORDER)})
    versions = prompts.user("t", {name: [name] for name in TRIM_ORDER})
    assert [text.split() for text in versions] == [
        list(TRIM_ORDER[n:]) for n in range(len(TRIM_ORDER) + 1)
    ]


def test_a_prompt_over_the_setting_is_trimmed_before_it_is_sent(learn, server):
    learn(folder="whole")
    whole = server.asked("coder")[0]
    learn(prompt_tokens=tokens_in(whole.system + whole.user) - 1)
    assert len(server.asked("coder")[1].user) < len(whole.user)


def test_a_folder_overrides_templates_and_travels_with_the_run(learn, server, tmp_path):
    mine = tmp_path / "mine"
    mine.mkdir()
    (mine / "Coder.jinja").write_bytes("\ufeffDo it:\r\n{{ task.goal }}\r\n".encode())
    folder = learn(prompts=mine).folder
    shutil.rmtree(mine)
    vl.resume(folder, iterations=2)
    assert [request.user for request in server.asked("coder")] == ["Do it:\nget 1 log"] * 2


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("codr.jinja", "", "Did you mean coder.jinja"),
        ("coder.jinja", "\n{% if %}", "coder.jinja, line 2"),
        ("coder.jinja", "{{ tusk }}", "'tusk' is undefined"),
        ("coder.system.jinja", "{{ state }}", "'state' is undefined"),
        ("coder.jinja", "{{ task.__class__.__name__ }}", "unsafe"),
        ("coder.jinja", "x" * 200_000, "larger than"),
        ("notes.txt", "", "holds no template"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_template_is_named(learn, tmp_path, name, text, message):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / name).write_text(text)
    with pytest.raises(vl.BadInput, match=message):
        learn(prompts=tmp_path / "mine")


def test_what_a_program_prints_stays_text(learn, server):
    server.script["coder"] = 'def f(bot):\n    print("{{ 6 * 7 }}" + chr(0xD800))'
    learn(2)
    assert "- {{ 6 * 7 }}" in server.asked("coder")[1].user


def test_a_model_is_shown_the_room_of_a_challenge_and_never_its_family(learn, server, tmp_path):
    (tmp_path / "stream.txt").write_text("courier:2")
    server.script = {"coder": "```python\ndef idle(bot):\n    bot.wait()\n```"}
    run = learn(2, rules="survival", challenges=tmp_path / "stream.txt")
    with vl.Journal(run.folder) as journal:
        first, second = (reply.prompt for reply in journal.replies())
    assert "The exit needs" in first
    assert "played on another layout" in second
    assert "courier" not in first + second
