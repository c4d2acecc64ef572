"""What users have stored must open in every later release. Never make this fixture again.

It is the journal of `voyager-lite learn --seed 7 --iterations 14`, in format 1.
"""

import lzma
from pathlib import Path

import voyager_lite as vl


def test_a_stored_run_of_format_1_opens_whole_and_resumes(tmp_path):
    stored = Path(__file__).with_name("format-1.db.xz").read_bytes()
    (tmp_path / "run.db").write_bytes(lzma.decompress(stored))
    with vl.Journal(tmp_path) as journal:
        before, entries = journal.status(), list(journal.entries())
        skills = set(journal.knowledge().library.skills)
    assert before.digest.startswith("e1620fb9707bc618")
    assert (len(entries), len(skills)) == (14, before.skills)

    # A resume replays the recorded actions, and refuses a world that has come out otherwise.
    after = vl.resume(tmp_path, iterations=20)
    assert after.items[: len(before.items)] == before.items
    assert len(after.items) > len(before.items)
    assert (tmp_path / "skills" / "craft-stone-pickaxe" / "SKILL.md").is_file()


def test_the_model_written_demo_opens_with_no_key():
    with vl.Journal(Path(__file__).parents[2] / "experiments" / "model_demo") as journal:
        assert len(list(journal.entries())) == 40
        assert journal.knowledge().library.skills and journal.status().model_calls
