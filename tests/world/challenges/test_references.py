"""What holds for every family. `python -m experiments.challenges` measures it on more seeds."""

import ast
from pathlib import Path

import pytest

from experiments.disguises import twins
from voyager_lite import World
from voyager_lite.sandbox import Sandbox
from voyager_lite.trials import try_instance
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import GROUPS, builtin_names, family, read_challenge
from voyager_lite.world.challenges.families import moat
from voyager_lite.world.challenges.reference import reference_program
from voyager_lite.world.rules.generate import generate


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def variant():
    return load_rules(generate(load_rules("survival").book, rename=True, rewire=True, seed=1))


def reference_trial(rules, typed, seed, sandbox):
    challenge = read_challenge(typed, book=rules.book)
    program = reference_program(challenge, rules.book)
    return try_instance(program, World(rules, seed, challenge=challenge), sandbox)


def test_there_are_24_families_and_each_says_what_its_levels_ask():
    families = [family(name) for name in builtin_names()]
    assert len(families) >= 24
    assert {each.group for each in families} == set(GROUPS)
    assert all(len(each.levels) == len(each.solutions) == 5 for each in families)


@pytest.mark.parametrize("name", builtin_names())
def test_the_reference_passes_each_level_in_the_sandbox(name, sandbox):
    for level in range(1, 6):
        trial = reference_trial(load_rules("survival"), f"{name}:{level}", 2, sandbox)
        assert trial.passed, (level, trial.failure)


@pytest.mark.parametrize("name", builtin_names())
def test_the_reference_passes_in_a_renamed_and_rewired_world(name, variant, sandbox):
    trial = reference_trial(variant, f"{name}:3", 0, sandbox)
    assert trial.passed, trial.failure


@pytest.mark.parametrize("name", builtin_names())
def test_the_top_level_calls_what_a_lower_one_does(name):
    def functions(level):
        program = reference_program(read_challenge(name, level), load_rules("survival").book)
        return {getattr(each, "name", "main") for each in ast.parse(program.source).body} - {"main"}

    assert functions(5) & set().union(*map(functions, range(1, 5)))


@pytest.mark.parametrize("structure", load_rules("survival").book.structures)
def test_the_references_pass_each_structure_as_one_dungeon(structure, sandbox):
    trial = reference_trial(load_rules("survival"), structure, 0, sandbox)
    assert trial.passed, trial.failure


def test_no_solution_passes_a_neighbouring_family_with_its_names_swapped():
    assert not list(twins(load_rules("survival"), ["moat", "maze", "keys", "dam"], 3, swaps=2))


def test_the_check_finds_a_family_in_disguise(tmp_path):
    source = Path(moat.__file__).read_text().replace('"dirt"', '"bridge"')
    (tmp_path / "ditch.py").write_text(source)
    names = ["moat", str(tmp_path / "ditch.py")]
    assert tuple(names) in twins(load_rules("survival"), names, 2, swaps=1)
