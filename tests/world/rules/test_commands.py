import json

from typer.testing import CliRunner

from voyager_lite.cli.rules import app


def run(*arguments):
    result = CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_a_generated_file_shows_its_new_items(tmp_path):
    path = tmp_path / "grown.toml"
    path.write_text(run("generate", "--rename", "--rewire", "--grow", 7), encoding="utf-8")
    before, after = (json.loads(run("show", rules, "--json")) for rules in ("overworld", path))
    assert len(after["items"]) == len(before["items"]) + 7
    assert not set(after["items"]) & set(before["items"])


def test_check_points_out_a_new_name_that_is_like_an_old_one(tmp_path):
    path = tmp_path / "slip.toml"
    recipes = (f"craft.{name}.needs = {{ dirt = 1 }}" for name in ("sticks", "torche", "mud_pie"))
    path.write_text("\n".join(['extends = "overworld"', *recipes]), encoding="utf-8")
    assert run("check", path).splitlines()[1:] == [
        "new, but named like an old one: sticks. Did you mean stick?",
        "new, but named like an old one: torche. Did you mean torch?",
    ]


def test_check_lists_what_cannot_be_obtained(tmp_path):
    path = tmp_path / "lost.toml"
    path.write_text('extends = "overworld"\nitems.moon_rock = {}', encoding="utf-8")
    assert run("check", path).splitlines()[1:] == ["unreachable: moon_rock"]
