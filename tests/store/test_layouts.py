"""An attempt at a challenge replays from its stored rooms, whatever its family draws today."""

import voyager_lite as vl
from voyager_lite.world.challenges.families import moat
from voyager_lite.world.challenges.layouts import rooms_from_json


def test_an_attempt_replays_in_its_stored_rooms_with_no_generator(tmp_path, monkeypatch):
    (tmp_path / "stream.txt").write_text("moat:1+moat:1\n")
    run = vl.learn(tmp_path / "run", challenges=tmp_path / "stream.txt", iterations=1)
    with vl.Journal(run.folder) as journal:
        (entry,), rooms = journal.entries(), rooms_from_json(journal.layout(1))
        assert journal.layout(2) == ""
    drawn = vl.World("survival", entry.instance.seed, challenge="moat:1+moat:1")

    monkeypatch.delattr(moat, "draw")
    stored = vl.World("survival", entry.instance.seed, challenge=rooms)
    for world in (drawn, stored):
        world.replay(entry.instance.actions)
    assert stored.passed and stored.digest() == drawn.digest()
