import json
from contextlib import suppress

import pytest

import voyager_lite as vl


@pytest.mark.parametrize(
    "added",
    [
        "a pick",
        {"description": "a pick"},
        {"Goal": {"Verb": "Craft", "Name": "Picks"}, "Depends On": "hold log"},
        {"id": "mine", "goal": "Pick", "depends_on": ["hold log"], "passes": False},
        {"id": "mine", "description": "A tool", "goal": {"verb": "get", "name": "pick"}},
    ],
)
def test_an_added_feature_is_worked_on(solve, listed, rewrite, added):
    folder = solve("log").folder
    rewrite(*listed().values(), added)
    run = vl.resume(folder)
    assert (run.solved, "pick" in run.items) == (True, True)
    assert vl.resume(folder) == run


def test_a_feature_added_while_the_run_is_live_is_worked_on(solve, listed, rewrite):
    def add(status, task):
        if not status.iterations:
            rewrite(*listed().values(), {"description": "a pick"})

    assert "pick" in solve("log", watch=add).items


def test_a_passes_set_by_hand_is_verified(solve, listed, rewrite):
    with suppress(vl.Stopped):
        solve("log", "axe", shifts=1)
    before = listed()
    assert before["hold log"]["passes"]
    rewrite(*(feature | {"passes": not feature["passes"]} for feature in before.values()))
    with pytest.raises(vl.Stopped):
        solve("log", "axe", shifts=0)
    assert listed() == before


def test_a_removed_feature_no_longer_blocks(solve, listed, rewrite):
    with suppress(vl.Stopped):
        solve("log", "axe", shifts=1)
    rewrite(listed()["hold log"])
    run = solve("log", "axe")
    assert (run.solved, "axe" in run.items) == (True, False)


def test_an_edited_skill_is_replayed_for_each_feature_that_rests_on_it(solve):
    run = solve("pick")
    script = run.folder / "skills/mine-tree/scripts/mine_tree.py"
    script.write_text(script.read_text() + "    bot.wait(1)\n")
    with vl.Journal(run.folder) as journal:
        before = journal.knowledge().features["hold pick"]
    assert vl.resume(run.folder).solved
    with vl.Journal(run.folder) as journal:
        assert journal.knowledge().features["hold pick"].proof != before.proof


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([{"description": "a pik"}], r"Did you mean pick\?"),
        ([{"goal": "log", "depends_on": ["x"]}], "'x', which is not listed"),
        ([{"goal": "log", "depends_on": ["hold log"]}], "depend on one another"),
        ([{"description": "10 logs", "goal": "log"}], "does not match the feature's goal"),
        ([{"goal": "log"}, {"goal": "log"}], "listed twice"),
        ([{"goal": "log", "passes": "yes"}], r"features\[1\].passes"),
        ([{"goal": {"verb": "get", "name": "log", "cuont": 2}}], r"\[1\]: goal.cuont.*mean count"),
        ([{"goal": "log"}, {"goal": {"verb": "fly"}}], r"features\[2\]: goal.verb"),
        ([{"goal": {"verb": "mine", "name": "tree", "count": 10**30}}], "at most 999,999"),
        ([{"goal": {"verb": "other", "name": "be happy"}}], "the world can check"),
        ([], "at least 1"),
    ],
)
def test_a_bad_feature_is_refused_and_kept(solve, rewrite, features, message):
    path = solve("log").folder / "feature-list.json"
    text = rewrite(*features)
    with pytest.raises(vl.BadInput, match=message):
        solve("log")
    assert path.read_text() == text


def test_a_features_other_fields_are_kept_as_the_users_own(solve, listed, rewrite):
    folder, own = solve("log").folder, {"Category": "tools", "steps": ["Chop", {"then": 2}]}
    rewrite(listed()["hold log"] | own, {"description": "a pick"} | own)
    assert vl.resume(folder).solved
    assert all(listed()[id_].items() >= own.items() for id_ in ("hold log", "hold pick"))


@pytest.mark.parametrize(
    ("feature", "message"),
    [
        ({"description": "a pik"}, "Did you mean pick"),
        ({"goal": "pick", "pases": True}, "Did you mean passes"),
        ({"goal": "pick", "count": 3}, "inside `goal`"),
        ({"goal": "pick", "passes": "yes"}, "passes"),
        ({"goal": "pick", "depends_on": ["x"]}, "not listed"),
        (7, "is an object"),
    ],
)
def test_a_mistake_is_named_by_its_own_line(solve, feature, message):
    path = solve("log").folder / "feature-list.json"
    path.write_text(f'{{"features": [\n"log",\n{json.dumps(feature)}\n], "format": 1}}')
    with pytest.raises(vl.BadInput, match=f"line 3: .*{message}"):
        solve("log")


@pytest.mark.parametrize("iterations", [0, 1, 50])
def test_broken_json_is_refused_with_its_line_and_kept(solve, listed, rewrite, iterations):
    path = solve("axe", iterations=iterations).folder / "feature-list.json"
    text = rewrite(*listed().values()).replace('"verb":', '"verb"', 1)
    path.write_text(text)
    with pytest.raises(vl.BadInput, match=r"feature-list.json, line 8: it does not parse"):
        solve("axe")
    assert path.read_text() == text
    path.unlink()
    assert solve("axe").digest == solve("axe", folder="straight").digest


def test_a_description_never_promises_more_than_its_goal(solve, listed, rewrite):
    folder = solve("log").folder
    feature = listed()["hold log"]
    rewrite(feature | {"description": "hold 10 log"})
    with pytest.raises(vl.BadInput, match="does not match the feature's goal"):
        vl.resume(folder)
    rewrite(feature | {"goal": feature["goal"] | {"count": 3}})
    assert vl.resume(folder).solved
    assert listed()["hold log"]["description"] == "hold 3 log"


@pytest.mark.parametrize(
    ("end", "encoding", "message"),
    [(",\n]}", "utf-8", "Take out the comma"), ("\n]}", "utf-16", "Save it as UTF-8")],
)
def test_a_slip_in_saving_the_list_is_named(solve, end, encoding, message):
    path = solve("log").folder / "feature-list.json"
    path.write_text(path.read_text().replace("\n]}", end), encoding=encoding)
    with pytest.raises(vl.BadInput, match=rf"feature-list.json.*{message}"):
        solve("log")
