import random

import pytest
from PIL import Image

import voyager_lite as vl
from tests import glade
from voyager_lite.cli import main
from voyager_lite.viewer import frames
from voyager_lite.viewer.camera import Camera
from voyager_lite.viewer.documents import Documents
from voyager_lite.viewer.gif.text import RUNNING, excerpt


def held_at_end(shots):
    counts = {name: count for frame in shots for name, count in frame["counts"].items()}
    return {name: count for name, count in counts.items() if count}


def test_each_replay_starts_where_the_last_ended_and_ends_as_journalled(finished):
    documents = Documents(finished)
    previous = documents.get("step/0")["frames"][-1]
    with vl.Journal(finished) as journal:
        for entry in journal.entries():
            shots = documents.get(f"step/{entry.attempt.iteration}")["frames"]
            after = entry.attempt.outcome.after
            counts = held_at_end(shots)
            assert shots[0]["blocks"] == previous["blocks"]
            assert [frame["tick"] for frame in shots] == [*range(previous["tick"], after.tick + 1)]
            assert counts == {"health": 9, **after.inventory}
            previous = shots[-1]
    passed = [mark["passed"] for mark in documents.get("run")["timeline"]]
    assert passed == [True, False, True, False, False, True]
    assert documents.get("run")["skills"] == [0, 1, 1, 2, 2, 2, 3]


def test_each_iteration_is_replayed_under_the_rules_that_held_then(play, tmp_path):
    folder, richer = play(iterations=3).folder, tmp_path / "richer.toml"
    richer.write_text(glade.RULES.replace("makes = 2", "makes = 5"))
    vl.resume(folder, change_rules=richer, iterations=6, **glade.roles())
    documents = Documents(folder)
    replays = [documents.get(f"step/{iteration}")["frames"] for iteration in (3, 6)]
    held = map(held_at_end, replays)
    assert [counts["plank"] for counts in held] == [2, 2 + 5 - 2]
    assert documents.get("run")["rule_changes"] == [3]


@pytest.mark.parametrize("seed", range(4))
def test_the_map_holds_the_tiles_that_were_seen_and_no_others(seed):
    world, seen = vl.World(seed=seed), {}
    for frame in Camera(world).record(random.Random(seed).choices([1, 1, 2, 3, 3, 4], k=150)):
        for n, block in enumerate(frame["blocks"]):
            seen[frame["x"] + n % 11 - 5, frame["y"] + n // 11 - 5] = block
    explored = frames.explored(world)
    side = explored["side"]
    assert seen == {
        (column * side + n % side, row * side + n // side): block
        for column, row, _, blocks in explored["chunks"]
        for n, block in enumerate(blocks)
        if block >= "0"
    }


def test_a_very_long_attempt_is_shown_in_few_frames(glade_rules):
    shots = Camera(vl.World(glade_rules)).record([0] * 25_001)
    assert len(shots) <= frames.MOST_FRAMES + 2
    assert shots[-1]["tick"] == 25_001


def view(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["view", *map(str, arguments)])
    return ending.value.code


def test_a_gif_moves(finished, tmp_path):
    assert view(finished, "--export", tmp_path / "run.GIF") == 0
    with Image.open(tmp_path / "run.GIF") as image:
        assert image.n_frames >= 6


@pytest.mark.parametrize("name", ["run.html", "run.gif"])
def test_an_export_replaces_only_an_export_unless_forced(finished, tmp_path, capsys, name):
    file = tmp_path / name
    if name == "run.gif":
        Image.new("RGB", (900, 400), "white").save(file)
    else:
        file.write_text("<html><title>My notes · Voyager Lite</title></html>")
    mine = file.read_bytes()
    assert view(finished, "--export", file) == 2
    assert "--force" in capsys.readouterr().err and file.read_bytes() == mine
    assert view(finished, "--export", file, "--force") == 0
    assert view(finished, "--export", file) == 0
    if name == "run.html":
        file.write_bytes(file.read_bytes().replace(b"<header>", b"<header>For my class"))
        assert view(finished, "--export", file) == 2


def test_a_gif_shows_a_long_program_from_its_function_and_marks_each_cut():
    table = ["ROWS = [", *["    1,"] * 20, "]"]
    lines = [(" ", line) for line in [*table, "def entry(bot):", *["    bot.wait(1)"] * 9]]
    shown = [line for _, line in excerpt(lines, 6)]
    assert shown[:2] == ["... lines above: 22", "def entry(bot):"]
    assert shown[5:] == ["... lines below: 6"]
    assert excerpt(lines, 32) == lines
    for number, (_, line) in enumerate(lines):
        running = [*lines[:number], (RUNNING, line), *lines[number + 1 :]]
        assert (RUNNING, line) in excerpt(running, 6)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--export", "run.pdf"], "must end in .html or .gif"),
        (["--export", "run.gif", "--first", "7"], "no iteration 7"),
        (["--export", "missing/run.html"], "cannot write"),
        ([".", "--export", "run.gif"], "a GIF shows one run"),
        (["--port", "70000"], "cannot serve on port"),
    ],
)
def test_a_bad_option_is_refused_by_name(finished, tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    assert view(finished, *options) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_world_displays_itself_in_a_notebook():
    assert vl.World()._repr_png_().startswith(b"\x89PNG")
