"""What a plug-in is handed, how it is named, and what happens to state that it keeps elsewhere."""

import random
from typing import ClassVar

import numpy as np
import pytest

import voyager_lite as vl
from tests import glade
from voyager_lite.store.exports import export, read_knowledge

SOURCE = """
import pathlib
pathlib.Path(__file__).with_suffix(".ran").touch()

class Diary:
    def __init__(self, key="count"):
        self.key = key

    def observe(self, attempt, situation):
        situation.state[self.key] = situation.state.get(self.key, 0) + 1

    def recall(self, task, situation):
        return []
"""


class Diary:
    def observe(self, attempt, situation):
        situation.state["count"] = situation.state.get("count", 0) + 1

    def recall(self, task, situation):
        return [f"{situation.state.get('count', 0)} attempts so far"]


class Recalls:
    def __init__(self, *names):
        self.names = names

    def retrieve(self, task, situation):
        known = {*situation.knowledge.library.named, *situation.knowledge.reserve.named}
        return [name for name in self.names if name in known]


def state_of(run):
    return list(read_knowledge(run.folder).state.items())


@pytest.fixture
def diary(tmp_path):
    (tmp_path / "diary.py").write_text(SOURCE)
    return tmp_path / "diary.py"


@pytest.mark.parametrize("names", [(), ("chop",)])
def test_the_retriever_alone_decides_what_the_prompt_lists(learn, server, names):
    learn(4, retriever=Recalls(*names), light_loop=True)
    prompts = [request.user for request in server.asked("coder")]
    assert len(prompts) == 4
    assert ("- chop(bot" in prompts[-1]) == bool(names)


def test_the_built_in_learner_calls_only_what_is_recalled(tmp_path, glade_rules):
    def called(folder, **roles):
        run = vl.learn(tmp_path / folder, rules=glade_rules, **roles)
        assert len(run.items) == 5
        with vl.Journal(run.folder) as journal:
            calls = (call for entry in journal.entries() for call in entry.attempt.outcome.calls)
            return {callee for _, callee, _ in calls}

    assert len(called("default")) > 1
    assert called("one", retriever=Recalls("craft_plank")) == {"craft_plank"}


def test_an_imported_skill_that_is_recalled_goes_through_the_gate(play):
    teacher = play()
    lessons = [glade.lesson(vl.Goal("sleep"), glade.IDLE)]
    assert play(lessons, "a", library=teacher.folder).skills == 0
    assert play(lessons, "b", library=teacher.folder, retriever=Recalls("chop")).skills == 1


def test_state_is_carried_to_the_next_life_by_a_run_and_by_an_export(play, tmp_path):
    first = play(memory=Diary())
    assert state_of(first) == [("memory/Diary/count", "6")]
    export(read_knowledge(first.folder), tmp_path / "export")
    for source in (first.folder, tmp_path / "export"):
        second = play(folder=f"after-{source.name}", memory=Diary, library=source, iterations=1)
        assert state_of(second) == [("memory/Diary/count", "7")]


def test_state_looks_the_same_with_and_without_a_resume(play):
    class Queue(Diary):
        def observe(self, attempt, situation):
            state = situation.state
            state[f"saw {state.pop('last', None)!r}"] = True
            state["first"] = state.pop("first", 0)
            state["last"] = {attempt.iteration: (1, 2)}

    for stop in (1, 3, 6):
        resumed = play(memory=Queue(), iterations=stop)
    straight = play(folder="straight", memory=Queue(), iterations=6)
    assert resumed.digest == straight.digest
    assert [key for key, _ in state_of(resumed)][-2:] == ["memory/Queue/first", "memory/Queue/last"]


class Asks(Diary):
    metered = True

    def observe(self, attempt, situation):
        situation.state["said"] = [situation.model.ask("Why?") for _ in range(2)]


def test_its_model_calls_are_counted_capped_and_paid_for_once(learn, server):
    server.script["other"] = lambda _: f"<think>Hm.</think>Reason {len(server.asked('other'))}"
    with pytest.raises(vl.Stopped, match="--max-calls 3"):
        learn(memory=Asks(), max_calls=3)
    run = learn(memory=Asks(), max_calls=9)
    assert run.model_calls == len(server.requests) == 4
    assert run.tokens == run.metered_tokens > 0 and run.cost_usd > 0
    assert state_of(run) == [("memory/Asks/said", '["Reason 1","Reason 2"]')]


def test_spending_is_unknown_unless_every_plug_in_declares_that_it_is_metered(learn):
    run = learn(memory=Asks(), retriever=Recalls())
    assert (run.tokens, run.cost_usd) == (None, None)


def test_a_config_names_a_plug_in_beside_it_with_its_arguments(diary, glade_rules, tmp_path):
    config = tmp_path / "mine.toml"
    config.write_text('memory = "diary.py:Diary"\narguments.memory = { key = "seen" }')
    run = vl.learn(tmp_path / "run", config=config, rules=glade_rules, iterations=1)
    assert state_of(vl.resume(run.folder, iterations=2)) == [("memory/Diary/seen", "2")]


def test_code_in_a_downloaded_run_is_not_run_until_it_is_named(
    cli, diary, glade_rules, tmp_path, monkeypatch
):
    run = vl.learn(tmp_path / "run", memory=f"{diary}:Diary", rules=glade_rules, iterations=1)
    for variable in ("XDG_CONFIG_HOME", "APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "another-user"))
    diary.with_suffix(".ran").unlink()
    with pytest.raises(vl.BadInput, match="which you have not named"):
        vl.resume(run.folder)
    with pytest.raises(vl.BadInput, match="which you have not named"):
        vl.learn(tmp_path / "copy", config=run.folder / "run.toml")
    assert not diary.with_suffix(".ran").exists()
    moved = diary.rename(tmp_path / "moved.py")
    assert cli("resume", run.folder, "--iterations", 2, "--plugin", f"memory={moved}:Diary")[0] == 0
    assert state_of(run) == [("memory/Diary/count", "2")]


SEEN = []


class InAttribute(Diary):
    count = 0

    def observe(self, attempt, situation):
        self.count += 1


class InClass(Diary):
    seen: ClassVar = []

    def observe(self, attempt, situation):
        self.seen.append(1)


class InGlobal(Diary):
    def observe(self, attempt, situation):
        note(attempt)


def note(attempt):
    SEEN.append(attempt.iteration)


class InGenerator(Diary):
    def __init__(self):
        self.numbers = (n for n in range(99))

    def observe(self, attempt, situation):
        next(self.numbers)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(InAttribute, "count"), (InClass, "seen"), (InGlobal, "SEEN"), (InGenerator, "numbers")],
)
def test_a_run_is_not_resumed_without_state_that_was_kept_elsewhere(
    play, kind, name, caplog, monkeypatch
):
    play(memory=kind(), iterations=2)
    assert f"variable {name}" in caplog.text
    SEEN.clear(), InClass.seen.clear()  # as in a new process
    with pytest.raises(vl.BadInput, match=f"lost its memory's variable {name}"):
        play(memory=kind())
    monkeypatch.setattr(kind, "caches", (name,), raising=False)
    assert play(memory=kind()).iterations == 6


def test_the_same_object_can_go_on(play):
    memory = InAttribute()
    play(memory=memory, iterations=2)
    assert play(memory=memory).iterations == memory.count == 6


def test_a_file_that_is_ahead_of_the_journal_is_noticed_and_a_log_is_not(play, tmp_path):
    class InFile(Diary):
        def observe(self, attempt, situation):
            with (tmp_path / "log").open("a") as log:
                log.write("x")
            (tmp_path / "notes").write_text((tmp_path / "notes").read_text() + "x")
            if attempt.iteration == 3:
                raise KeyboardInterrupt

    (tmp_path / "notes").touch()
    play(memory=InFile(), iterations=1)
    with pytest.raises(KeyboardInterrupt):
        play(memory=InFile())
    with pytest.raises(vl.BadInput, match=r"memory's file \S+notes"):
        play(memory=InFile())


def test_global_random_numbers_are_the_same_after_a_resume(play):
    class Dice(Diary):
        def observe(self, attempt, situation):
            situation.state["roll"] = random.random() + np.random.rand()

    before = random.getstate()
    play(memory=Dice(), iterations=3)
    assert play(memory=Dice()).digest == play(folder="straight", memory=Dice()).digest
    assert random.getstate() == before


class Stores(Diary):
    def observe(self, attempt, situation):
        situation.state["attempt"] = attempt


class Acts(Diary):
    def act(self, situation):
        return "wait"


class Invents:
    def retrieve(self, task, situation):
        return ["fly"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"memory": "diary"}, "FILE.py:Name"),
        ({"memory": "gone.py:Diary"}, "cannot make the memory gone.py:Diary"),
        ({"memory": f"{__name__}:Dairy"}, "has no memory called Dairy. Did you mean Diary"),
        ({"memory": Recalls()}, "Recalls is no memory: it has no observe or recall"),
        ({"memory": Diary, "arguments": {"memory": {"size": 1}}}, "cannot make the memory Diary"),
        ({"memory": Diary(), "arguments": {"memory": {"size": 1}}}, "must be a class"),
        ({"arguments": {"memory": {"size": 1}}}, "has no plug-in"),
        ({"memory": Diary, "arguments": {"memory": {"api_key": "k"}}}, "keys go in the env"),
        ({"memory": Stores()}, "JSON values"),
        ({"memory": Asks()}, "give --model"),
        ({"retriever": Invents()}, "'fly', which is no skill"),
        ({"agent": Acts()}, "not a goal and a Program"),
        ({"agent": Acts(), "memory": Diary()}, "no goals or other plug-in"),
    ],
)
def test_a_mistake_is_named(tmp_path, glade_rules, settings, message):
    with pytest.raises(vl.BadInput, match=message):
        vl.learn(tmp_path / "run", rules=glade_rules, **settings)
