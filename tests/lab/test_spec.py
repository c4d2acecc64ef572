import random
from pathlib import Path

import pytest

from voyager_lite import BadInput
from voyager_lite.lab.plan import plan
from voyager_lite.lab.spec import MAX_SPEC_CHARACTERS, read_arm, read_spec

EXPERIMENTS = Path(__file__).parents[2] / "experiments"


def names(path: Path) -> list[str]:
    return [trial.name for cell in plan(read_spec(path), path.parent) for trial in cell.trials]


@pytest.mark.parametrize("path", sorted(EXPERIMENTS.glob("*.toml")), ids=lambda path: path.stem)
def test_every_shipped_spec_plans(path):
    model = {"model": "openai/gpt-4o"} if path.stem == "models" else {}
    assert plan(read_spec(path, seeds=1), path.parent, model)


@pytest.mark.parametrize(
    ("top", "arms", "cause"),
    [
        ("seed = 3", "[arms.a]", "seed: there is no such field here. Did you mean seeds"),
        ("", "", "arms: Field required"),
        ("", "[arms.a]\ngates = false", "arm a: there is no setting called gates"),
        ("", "[arms.a]\nseed = 1", "every arm gets the same seeds"),
        ("", "[arms.a]\n[arms.A]", "'a' and 'A' are the same key"),
        ('measures = ["itms"]', "[arms.a]", "itms is no measure.*Did you mean items"),
        ("", '[arms.a]\nafter = "b"', "after = 'b' names no arm"),
        ("", '[arms.a]\nafter = "b"\n[arms.b]\nafter = "a"', "circle"),
        ("", '[arms.a]\nagainst = "b"', "against = 'b' names no arm"),
        ("", '[arms.a]\ncurriculum = "gone.py:Mine"', "cannot make the curriculum gone.py:Mine"),
        ("", '[arms.a]\ncritic = "builtins:dict"', "is no critic: it has no judge"),
        ("", '[arms.a]\ncritic = "human"', "no role can be human"),
        ("", '[arms.a]\ncoder = "model"', "needs a model"),
        ("", '[arms.a]\n[cases.x]\ngoals = "pik"', "arm a, case x: .*pik"),
        ("", '[arms.a]\nlibrary = "gone"', "neither a run folder nor an export"),
        ("seeds = 100000", "[arms.a]\n[arms.b]", "at most 100,000 runs"),
        (f"a = {'[' * 5000}", "", "nests more than 8 deep"),
        ("a." * 20_000 + "a = 1", "", "nests more than 8 deep"),
        ("iterations = 5", "[arms.a]", r"iterations goes under \[settings\]"),
        ("", "[arms.a]\nseeds = 5", "arm a: seeds goes above the first"),
        ("", "[arms.a]\nvariant = { renam = true }", "variant.renam.*Did you mean rename"),
        ("", "[arms.a]\nself = 1", "no setting called self"),
        ("", f"[arms.a]\nlibrary = '{'a' * 5000}'", "arm a: "),
        ("", "[arms.a]\n[teachers.a]", "a is both an arm and a teacher"),
        ("", '[arms.a]\n[arms.b]\nafter = "a"\nwithhold = "pik"', "Did you mean pick"),
        ("seeds = 40000", '[arms.a]\n[arms.b]\nafter = "a"', "100,000 runs, teachers' included"),
        ("", "".join(f"[arms.a{n}]\n[cases.c{n}]\n" for n in range(32)), "at most 1,000 pairs"),
        ("", "[arms.a0]" + "".join(f"\n[arms.a{n + 1}]\nafter = 'a{n}'" for n in range(50)), "50"),
        ("#" * MAX_SPEC_CHARACTERS, "[arms.a]", "longer than 50,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_before_anything_is_written(lab, top, arms, cause):
    lab.write(arms, top)
    with pytest.raises(BadInput, match=cause):
        lab.run()
    assert not (lab.folder / "out").exists()


def test_a_spec_as_people_type_it_plans_the_same_runs(lab):
    path = lab.write('[arms.my_arm]\nhints = "book"\nevery_fact = true')
    clean = names(path)
    lab.write('\n\n[Arms."My Arm"]\nHints = "Book"\nEvery-Fact = true', "SEEDS = 2")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert names(path) == clean


def test_the_spelling_of_a_built_in_name_makes_no_other_run(lab):
    clean = names(lab.write('[arms.a]\nrules = "crafter"\ncurriculum = "random"'))
    assert names(lab.write('[arms.a]\nrules = "Crafter"\ncurriculum = "RANDOM"')) == clean


def test_names_may_be_one_text_and_a_variants_keys_take_any_case(lab):
    path = lab.write(
        "[arms.a]\nvariant = { Rewire = true }", 'measures = "Items, minecraft:Pick, items,"'
    )
    spec = read_spec(path)
    assert spec.measures == ("items", "pick")
    assert read_arm(spec.arms["a"]).variant.rewire


def test_a_run_is_named_by_what_decides_it(lab):
    first = names(lab.write("[arms.a]"))
    assert names(lab.write('[arms.b]\nnote = "the same"\ngate = true\ntimeout = 5')) == first
    assert names(lab.write("[arms.a]\ngate = false")) != first
    rules = lab.folder / "glade.toml"
    rules.write_text(rules.read_text().replace("makes = 2", "makes = 3"))
    assert names(lab.write("[arms.a]")) != first


def test_a_damaged_spec_is_planned_or_refused(lab):
    arms = '[arms.a]\nvariant = { rename = true }\n[arms.b]\nafter = "a"\ncarry = ["facts"]'
    path, dice = lab.write(arms), random.Random(0)
    text, refused = path.read_text(), 0
    for _ in range(150):
        at = dice.randrange(len(text))
        piece = dice.choice(["", "1", "-", '"', "[]", "{}", "\0", "true", ".", "\n"])
        path.write_text(text[:at] + piece + text[at + dice.randrange(4) :])
        try:
            names(path)
        except BadInput:
            refused += 1
    assert 50 < refused < 150
