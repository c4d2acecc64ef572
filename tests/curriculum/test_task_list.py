from pathlib import Path

import pytest

import voyager_lite as vl


def test_the_ten_tasks_lead_to_a_diamond(tmp_path):
    tasks = Path(__file__).parents[2] / "curriculum" / "ten_to_diamond.txt"
    run = vl.learn(tmp_path, curriculum=tasks)
    assert "diamond" in run.items
    assert run.ended == "nothing is left to learn"


def test_a_list_is_followed_in_order_and_a_repeat_is_done_again(tmp_path, glade_rules):
    (tmp_path / "list.md").write_text("Chores\n- chop 2 Trees\n- a plank\n- chop a tree")
    run = vl.learn(tmp_path / "run", rules=glade_rules, curriculum=tmp_path / "list.md")
    with vl.Journal(run.folder) as journal:
        goals = [str(entry.attempt.task.goal) for entry in journal.entries()]
    assert goals == ["mine 2 tree", "get 1 plank", "mine 1 tree"]


def test_an_unknown_name_is_refused_before_a_folder_is_made(tmp_path, glade_rules):
    (tmp_path / "list.md").write_text("get 1 plank\nget 1 pik")
    with pytest.raises(vl.BadInput, match=r"line 2: .*Did you mean pick\?"):
        vl.learn(tmp_path / "run", rules=glade_rules, curriculum=tmp_path / "list.md")
    assert not (tmp_path / "run").exists()
