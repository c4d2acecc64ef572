"""The cache of compiled code can never be stale, and finds a place wherever it is installed."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import FunctionType

import pytest
from numba.core.dispatcher import Dispatcher

import voyager_lite
from voyager_lite.world.engine import cache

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


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with one more kernel."""
    package = tmp_path / "voyager_lite"
    shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("__pycache__"))
    for name, text in FILES.items():
        (package / name).write_text(text)
    return package


def ask(package, **variables):
    """What a new process says: any notice, the kernel's answer, and whether it was cached."""
    script = "from voyager_lite.kernels import ask; print(ask(), len(ask.stats.cache_hits))"
    return subprocess.check_output(
        [sys.executable, "-Bc", script],
        cwd=package.parent,
        env=os.environ | {"NUMBA_CACHE_DIR": ""} | variables,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_an_edit_to_a_helper_or_a_constant_in_another_file_is_noticed(package):
    assert ask(package).endswith("Later runs load it from a cache.\n11 0\n")
    assert ask(package) == "11 1\n"
    (package / "numbers.py").write_text("ANSWER = 2\n")
    assert ask(package).endswith("12 0\n")
    (package / "helpers.py").write_text(FILES["helpers.py"].replace("10", "20"))
    assert ask(package).endswith("22 0\n")


@pytest.mark.skipif(sys.platform == "win32", reason="its cache folder follows no variable")
def test_with_no_writable_install_or_home_only_a_private_temporary_folder_is_used(package):
    blocked = package / "__pycache__"  # not even root can make a folder where a file is
    blocked.touch()
    places = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "TMPDIR": str(package.parent)}
    assert ask(package, **places).endswith("11 0\n")
    assert ask(package, **places) == "11 1\n"
    (folder,) = package.parent.glob("voyager-lite-cache-*")
    folder.chmod(0o777)
    assert ask(package, **places).endswith("set NUMBA_CACHE_DIR to a writable folder.\n11 0\n")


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
    assert {Path(f.__code__.co_filename) for f in reached} <= set(cache.sources_of(path))
