"""Experiments whose arms are set challenges."""

import pytest

from voyager_lite.errors import BadInput
from voyager_lite.lab.plan import plan
from voyager_lite.lab.spec import read_spec
from voyager_lite.settings import Settings, settle


def write(lab, top="", arms='[arms.rooms]\nchallenges = "s.txt"', stream="moat:1\nmoat:1"):
    (lab.folder / "s.txt").write_text(stream)
    (lab.folder / "spec.toml").write_text(f"seeds = 1\n{top}\n{arms}")


def planned(lab):
    return [cell.trials[0] for cell in plan(read_spec(lab.folder / "spec.toml"), lab.folder)]


def test_the_defaults_for_challenges_hold_however_settings_are_built(lab):
    config = lab.folder / "config.toml"
    config.write_text("rounds = 2")
    write(lab, arms='[arms.a]\nchallenges = "s.txt"\nconfig = "config.toml"')
    direct = Settings(challenges="mixed")
    for settings in (direct, settle(config, challenges="mixed"), planned(lab)[0].settings):
        assert (settings.rules, settings.bot) == ("survival", "basic")
        assert (settings.curriculum, settings.critic) == ("frontier", "built_in")
    assert direct.changed(bot="assisted").bot == "assisted"
    assert direct.changed(challenges="").rules == "overworld"


def test_a_trial_is_named_by_the_content_of_its_stream(lab):
    names = []
    for stream in ("moat:1", "moat:2", "moat:1"):
        write(lab, stream=stream)
        names.append(planned(lab)[0].name)
    assert names[0] == names[2] != names[1]


@pytest.mark.parametrize(
    ("arm", "cause"),
    [
        ('challenges = "gone.txt"', "gone.txt"),
        ('challenges = "s.txt"', "line 2"),
        ('rules = "survival"\nbot = "basic"', "needs the assisted Bot"),
    ],
)
def test_an_arm_that_cannot_work_is_refused_before_any_run(lab, arm, cause):
    write(lab, arms=f"[arms.a]\n{arm}", stream="moat:1\nnonsense:1")
    with pytest.raises(BadInput, match=cause):
        planned(lab)


def test_challenges_are_measured_by_default_and_the_open_world_is_unknown(lab):
    write(lab)
    lab.run()
    (row,) = lab.rows()
    assert (row["challenges"], "items" in row) == ("2", False)
    assert {path.stem for path in lab.folder.glob("out/*.png")} == {"challenges", "measures"}
    report = lab.read("report.md")
    assert "| Practice ticks |" in report
    assert int(row["practice_ticks"]) > 0
    assert f"| {int(row['practice_ticks']):,} |" in report

    unknown = ["items", "retention", "coverage", "distance", "wooden_tool"]
    write(lab, f"measures = {unknown}\nfigures = ['map', 'ticks']")
    lab.run()
    assert {lab.rows()[0][name] for name in unknown} == {""}
    report = lab.read("report.md")
    assert f"| rooms | 1 |{' unknown |' * len(unknown)}" in report
    assert ("ticks.png" in report, "map.png" in report) == (True, False)
