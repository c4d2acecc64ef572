import ast
import subprocess
import sys
import time

import pytest

import voyager_lite as vl
from voyager_lite.errors import BadInput, Stopped
from voyager_lite.learner.search.naming import written_out
from voyager_lite.learner.search.room import Step
from voyager_lite.memory.challenges import ChallengeRecord
from voyager_lite.records import Goal, Origin, Program
from voyager_lite.records.policies import Rule
from voyager_lite.sandbox import Sandbox
from voyager_lite.skills_lib import make_skill
from voyager_lite.skills_lib.prose import without_prose
from voyager_lite.skills_lib.scan import why_quarantine
from voyager_lite.store import Journal
from voyager_lite.trials import try_instance
from voyager_lite.world.challenges.catalogue import builtin_names
from voyager_lite.world.challenges.streams import read_stream, stream_text
from voyager_lite.world.rules.vocabulary import words_of

STREAM = ["moat:2", "harvest:1", "moat:2", "harvest:1+moat:2", "moat:2+moat:1+harvest:1"]


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    path = tmp_path_factory.mktemp("stream") / "mine.txt"
    path.write_text("\n".join(STREAM))
    return path


@pytest.fixture(scope="module")
def learned(stream):
    return vl.learn(stream.with_name("run"), challenges=stream)


def entries_of(run):
    with Journal(run.folder) as journal:
        return journal.entries()


def passed(run):
    return [entry for entry in entries_of(run) if entry.attempt.verdict.passed]


def test_it_invents_programs_that_pass_layouts_never_practised_on(learned):
    assert len(passed(learned)) == len(STREAM)
    with Journal(learned.folder) as journal, Sandbox() as sandbox:
        skills = {name: skill.source for name, skill in journal.knowledge().library.named.items()}
        last = max(passed(learned), key=lambda entry: entry.attempt.task.goal.name).attempt
        worlds = (vl.World("survival", seed, challenge=STREAM[-1]) for seed in range(10))
        trials = [try_instance(last.program, world, sandbox, skills) for world in worlds]
    assert sum(trial.passed for trial in trials) >= 9


def test_a_dungeon_of_known_rooms_only_calls_skills(learned):
    attempt = next(e.attempt for e in passed(learned) if e.attempt.task.goal.name == "challenge_5")
    assert [each.name for each in ast.parse(attempt.program.source).body][-1] == "main"
    assert len({callee for _, callee, _ in attempt.outcome.calls}) >= 2


def test_without_the_library_it_keeps_no_skill_and_needs_more_practice(learned, stream, tmp_path):
    bare = vl.learn(tmp_path / "run", challenges=stream, skills=False)
    assert (bare.skills, len(passed(bare))) == (0, len(STREAM))
    assert bare.practice_ticks > learned.practice_ticks


def test_every_tick_is_counted_and_recorded_actions_pass_again(learned):
    entries = entries_of(learned)
    assert learned.practice_ticks == sum(entry.practice_ticks for entry in entries) > 0
    assert learned.all_ticks == learned.practice_ticks + sum(
        e.attempt.outcome.ticks for e in entries
    )
    with Journal(learned.folder) as journal:
        records = journal.shelf("challenges", ChallengeRecord).values()
    assert learned.practice_ticks == sum(room.ticks for each in records for room in each.rooms)
    for entry in passed(learned):
        typed = STREAM[int(entry.attempt.task.goal.name.removeprefix("challenge_")) - 1]
        world = vl.World("survival", entry.instance.seed, challenge=typed)
        world.replay(entry.instance.actions)
        assert world.passed


def test_practice_is_charged_to_the_budget(stream, tmp_path):
    with pytest.raises(Stopped, match="ticks"):
        vl.learn(tmp_path / "run", challenges=stream, max_ticks=1000)
    with Journal(tmp_path / "run") as journal:
        assert journal.status().iterations == 1


def test_a_run_that_is_killed_resumes_to_the_same_digest(learned, stream, tmp_path):
    command = [sys.executable, "-m", "voyager_lite", "learn", "--challenges", str(stream)]
    with subprocess.Popen(
        [*command, "--run", tmp_path / "run"], stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None and not (tmp_path / "run" / "skills").exists():
            time.sleep(0.01)
        process.kill()
    assert vl.resume(tmp_path / "run").digest == learned.digest


def test_imported_skills_are_checked_in_practice_and_save_the_search(learned, stream, tmp_path):
    heir = vl.learn(tmp_path / "run", challenges=stream, seed=1, library=[learned.folder])
    assert len(passed(heir)) == len(STREAM)
    assert 0 < heir.practice_ticks < learned.practice_ticks / 2
    assert 0 < heir.skills <= learned.skills + 1


@pytest.mark.parametrize(
    "action",
    [
        'bot.step(bot.toward("exit"))',
        'bot.step(bot.toward("key_stand"))',
        'bot.place("wheat_seeds")',
        "bot.attack()",
        'bot.step("back")',
    ],
)
@pytest.mark.parametrize("until", ["met", "left"])
def test_no_skill_that_practice_can_write_is_quarantined_on_import(action, until):
    tests = ('bot.look("left").name == "unseen"', 'bot.toward("lava") == "ahead"')
    policy = (Rule(tests, (action,)), Rule((), ('bot.turn("right")',)))
    found = written_out(Step(policy, until), ("lava",), "", lambda name: False)
    skill = make_skill(Program(found.source), Goal("other", found.name), Origin("built-in"))
    assert why_quarantine(without_prose(skill), words_of(vl.World("survival").rules.book)) == ""


def test_a_retriever_alone_decides_what_is_recalled(learned, stream, tmp_path):
    class Forgetful:
        def retrieve(self, task, situation):
            return []

    run = vl.learn(tmp_path / "run", challenges=stream, retriever=Forgetful())
    assert not any(entry.attempt.outcome.calls for entry in entries_of(run))
    assert run.practice_ticks > learned.practice_ticks


def test_skills_wait_for_review_when_a_person_promotes_them(stream, tmp_path):
    run = vl.learn(tmp_path / "run", challenges=stream, promotion="human", iterations=2)
    with Journal(run.folder) as journal:
        assert {skill.standing for skill in journal.knowledge().reserve.named.values()} == {
            "pending"
        }
    assert run.skills == 0


def test_another_coder_is_shown_the_layout_and_its_skill_is_gated_on_others(tmp_path):
    source = (
        "def bridge(bot):\n    while bot.room() == 1:\n"
        '        if bot.look().name == "lava":\n            bot.place("dirt")\n'
        "        bot.step()\n"
    )

    class Bridging:
        name = "bridging"

        def write(self, task, situation):
            assert situation.observation.room.number == 1
            return Program(source)

        def distil(self, attempt, situation):
            return [(attempt.task.goal, attempt.program)]

    (tmp_path / "one.txt").write_text("moat:1")
    run = vl.learn(tmp_path / "run", challenges=tmp_path / "one.txt", coder=Bridging())
    assert (run.iterations, run.skills, run.practice_ticks) == (1, 1, 0)
    assert run.rehearsal_ticks > 0


def test_a_stream_is_read_as_people_save_it(tmp_path):
    (tmp_path / "s.txt").write_bytes(b"\xef\xbb\xbf# Mine\r\n\r\nMoat:2 + MAZE  # two\r\n")
    book = vl.World("survival").rules.book
    stream = read_stream(stream_text(str(tmp_path / "s.txt")), "s.txt", book)
    assert stream == read_stream("moat:2+maze:1", "", book)


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("moat\nmaez", {}, "line 2.*maze"),
        ("moat:9", {}, "line 1.*level"),
        ("# nothing", {}, "must list"),
        ("moat\n" * 2001, {}, "must list"),
        ("mine.py", {}, "built-in families"),
        ("moat", {"rules": "overworld"}, "survival"),
        ("moat", {"curriculum": "random"}, "cannot choose"),
        ("moat", {"goals": ["stick"]}, "for `learn`"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_stream_is_refused_before_a_folder_is_made(tmp_path, text, settings, cause):
    (tmp_path / "s.txt").write_text(text)
    with pytest.raises(BadInput, match=cause):
        vl.learn(tmp_path / "run", challenges=tmp_path / "s.txt", **settings)
    assert not (tmp_path / "run").exists()


def test_no_family_has_over_8_percent_of_the_mixed_stream():
    stream = read_stream(stream_text("mixed"), "mixed", vl.World("survival").rules.book)
    rooms = [family.name for challenge in stream.values() for family, _ in challenge]
    assert len(stream) >= 100
    assert max(map(rooms.count, builtin_names())) <= 0.08 * len(rooms)
