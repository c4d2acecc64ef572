import shutil

import pytest
from typer.testing import CliRunner

import voyager_lite as vl
from tests import glade
from tests.glade import lesson
from voyager_lite.cli import app

GATHER = '''def gather(bot, block, item, amount):
    """Mine a block until enough of its item is held."""
    while bot.count(item) < amount:
        bot.mine(block)
'''
PLANKS = 'def planks(bot):\n    gather(bot, "tree", "log", 1)\n    bot.craft("plank", 2)\n'
LOGS = 'def logs(bot):\n    gather(bot, "tree", "log", bot.count("log") + 1)\n'
FIRST = lesson("plank", GATHER + PLANKS)


def after(run):
    """The last iteration's rulings by skill, and the skills."""
    with vl.Journal(run.folder) as journal:
        rulings = {ruling.skill: ruling for ruling in journal.entries()[-1].rulings}
        return rulings, journal.knowledge().library


def test_a_helper_becomes_a_skill_that_is_found_and_called_later(play):
    unused = "def unused(bot):\n    bot.wait(1)\n"
    run = play([lesson("plank", unused + GATHER + PLANKS), lesson("log", LOGS)])
    library = after(run)[1]
    assert run.last_passed
    assert sorted(library.named) == ["gather", "logs", "planks"]
    assert "def gather" not in library.named["planks"].source
    assert library.named["planks"].calls == library.named["logs"].calls == ("gather",)
    assert library.search("mine enough of a block")[0].name == "gather"


@pytest.mark.parametrize("settings", [{"rehearse": "at_once"}, {"gate": False}])
def test_helpers_stay_inside_where_a_skill_needs_its_own_rehearsals_or_none(play, settings):
    assert list(after(play([FIRST], **settings))[1].named) == ["planks"]


def test_the_helpers_of_a_refused_program_are_not_kept(play):
    rulings, library = after(play([lesson("plank", GATHER + PLANKS + "    stumble()\n")]))
    assert rulings["planks"].refused
    assert not library.named


def test_the_same_program_again_adds_nothing(play):
    rulings, library = after(play([FIRST, FIRST]))
    assert not rulings
    assert [skill.version for skill in library.named.values()] == [1, 1]


def test_a_near_copy_under_another_name_stays_inside_and_the_reason_is_stored(play):
    copy = (GATHER + LOGS).replace("gather", "collect").replace("amount", "n")
    rulings, library = after(play([FIRST, lesson("log", copy.replace("(block)", "(block, 2)"))]))
    assert sorted(library.named) == ["gather", "logs", "planks"]
    assert "def collect" in library.named["logs"].source
    assert "nearly the same as gather" in rulings["collect"].reason
    assert not rulings["collect"].refused


def test_a_redefined_helper_is_its_next_version_if_its_callers_still_pass(play):
    changed = GATHER.replace("(block)", "(block, 2)")
    rulings, library = after(play([FIRST, lesson("log", changed + LOGS)]))
    assert {rehearsal.skill for rehearsal in rulings["gather"].rehearsals} == {"planks"}
    assert (library.named["gather"].version, library.named["logs"].calls) == (2, ("gather",))


def test_a_redefinition_that_breaks_a_caller_stays_inside_its_own_program(play):
    other = 'def gather(bot):\n    bot.mine("tree")\ndef logs(bot):\n    gather(bot)\n'
    rulings, library = after(play([FIRST, lesson("log", other)]))
    assert "it breaks planks" in rulings["gather"].reason
    assert library.named["gather"].source == GATHER
    assert "def gather" in library.named["logs"].source


def test_a_helper_that_shares_a_variable_with_its_caller_stays_inside(play):
    shared = (
        'FOUND = []\ndef look(bot):\n    FOUND.append("tree")\n'
        "def logs(bot):\n    look(bot)\n    bot.mine(FOUND[0])\n"
    )
    rulings, library = after(play([lesson("log", shared)]))
    assert list(library.named) == ["logs"]
    assert "shares top-level variables" in rulings["look"].reason


def test_a_helper_never_hides_a_built_in_name(play):
    source = (GATHER + PLANKS).replace("gather", "next")
    assert list(after(play([lesson("plank", source)]))[1].named) == ["planks"]


def test_helpers_wait_for_review_with_their_caller(play):
    run = play([FIRST], promotion="human")
    assert run.skills == 0
    CliRunner().invoke(app, ["skills", "approve", str(run.folder), "--all"])
    assert sorted(after(run)[1].named) == ["gather", "planks"]


def test_an_imported_helper_is_verified_by_its_caller(play, tmp_path):
    good, bad = tmp_path / "good", tmp_path / "bad"
    CliRunner().invoke(app, ["skills", "export", str(play([FIRST]).folder), str(good)])
    heir = play([lesson("log", LOGS)], "heir", library=good)
    assert heir.last_passed
    assert after(heir)[0]["planks"].rehearsals

    shutil.copytree(good, bad)
    (bad / "skills/gather/scripts/gather.py").write_text(GATHER.replace("<", ">"))
    assert not after(play([lesson("log", LOGS)], "deceived", library=bad))[1].named


def test_an_edit_to_a_helper_is_tested_on_its_callers(play):
    folder = play([FIRST]).folder
    script = folder / "skills/gather/scripts/gather.py"
    script.write_text(GATHER.replace("<", ">"))
    with pytest.raises(vl.BadInput, match="it breaks planks"):
        vl.resume(folder, **glade.roles([FIRST]))
    script.write_text(GATHER.replace("(block)", "(block, 2)"))
    assert after(vl.resume(folder, **glade.roles([FIRST])))[1].named["gather"].version == 2
