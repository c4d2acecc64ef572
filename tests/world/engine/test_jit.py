"""The cache of compiled code can never be stale."""

import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import FunctionType

import pytest
from numba.core.dispatcher import Dispatcher

import voyager_lite
from voyager_lite.world.engine import jit

PACKAGE = Path(voyager_lite.__file__).parent
FILES = {
    "numbers.py": "ANSWER = 1\n",
    "helpers.py": """
from voyager_lite.numbers import ANSWER
from voyager_lite.world.engine.jit import helper

@helper
def answer():
    return ANSWER + 10
""",
    "kernels.py": """
from voyager_lite import helpers
from voyager_lite.world.engine.jit import kernel

@kernel
def ask():
    return helpers.answer()
""",
}


def test_an_edit_to_a_helper_or_a_constant_in_another_file_is_noticed(tmp_path):
    package = tmp_path / "voyager_lite"
    shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
    for name, text in FILES.items():
        (package / name).write_text(text)

    def ask():
        script = "from voyager_lite.kernels import ask; print(ask(), len(ask.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-Bc", script], cwd=tmp_path, text=True)

    assert [ask(), ask()] == ["11 0\n", "11 1\n"]
    (package / "numbers.py").write_text("ANSWER = 2\n")
    assert ask() == "12 0\n"
    (package / "helpers.py").write_text(FILES["helpers.py"].replace("10", "20"))
    assert ask() == "22 0\n"


@pytest.mark.parametrize(
    "path",
    [path for path in PACKAGE.rglob("*.py") if "\n@kernel\n" in path.read_text(encoding="utf-8")],
    ids=lambda path: path.stem,
)
def test_the_fingerprint_covers_every_function_that_a_kernel_can_reach(path):
    module = import_module(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts))
    reached = [value.py_func for value in vars(module).values() if isinstance(value, Dispatcher)]
    for function in reached:
        named = (function.__globals__.get(name) for name in function.__code__.co_names)
        ours = (f for f in named if isinstance(f, FunctionType) and "voyager_lite" in f.__module__)
        reached += [f for f in ours if f not in reached]
    assert {Path(f.__code__.co_filename) for f in reached} <= set(jit.sources_of(path))
