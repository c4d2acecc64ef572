"""What a role of one's own returns is checked before any of it is stored."""

from types import SimpleNamespace

import pytest

import voyager_lite as vl
from tests.glade import CHOP, lesson
from voyager_lite import Goal, Program, Task


def coder(program, drafts=()):
    return SimpleNamespace(name="mine", write=lambda *_: program, distil=lambda *_: drafts)


@pytest.mark.parametrize(
    ("role", "message"),
    [
        ({"curriculum": SimpleNamespace(propose=lambda _: "log")}, "'log', which is not a Task"),
        (
            {"curriculum": SimpleNamespace(propose=lambda _: Task(Goal("craft", "log")))},
            "goal.verb = 'craft'.*'get'",
        ),
        ({"coder": coder(CHOP)}, "not a Program"),
        ({"coder": coder(Program(CHOP, {"count": [1]}))}, "arguments.count"),
        ({"coder": coder(Program(CHOP), [(Goal("fell"), Program(CHOP))])}, "verb = 'fell'"),
        ({"critic": SimpleNamespace(judge=lambda *_: True)}, "not a Verdict"),
    ],
)
def test_a_wrong_answer_is_refused_and_the_journal_stays_readable(play, tmp_path, role, message):
    with pytest.raises(vl.BadInput, match=message):
        play([lesson("log", CHOP)], **role)
    with vl.Journal(tmp_path / "run") as journal:
        assert (journal.entries(), journal.knowledge().tasks) == ([], {})


def test_a_goal_may_be_named_as_people_type_it(play):
    assert play([lesson("Minecraft:Log", CHOP)]).last_passed
