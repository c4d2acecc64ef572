import re
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import voyager_lite as vl

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"
IMPORT = re.compile(r"^ *(?:import |from (?=[\w.]+ import ))(\w+)", re.MULTILINE)
#: The modules that are installed under another name.
DISTRIBUTIONS = {"PIL": "pillow", "yaml": "PyYAML"}
#: Libraries that are used only through one that we declare, which chooses their version.
COMES_WITH = {
    "anyio": "mcp",
    "llvmlite": "numba",
    "pydantic-core": "pydantic",
    "torch": "stable-baselines3",
}


def test_every_public_name_resolves():
    assert [getattr(vl, name).__name__ for name in vl.__all__] == vl.__all__
    assert not hasattr(vl, "nothing")


def test_importing_the_package_imports_none_of_its_parts():
    script = "import sys, voyager_lite; print([m for m in sys.modules if 'voyager_lite.' in m])"
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.strip() == "['voyager_lite.registration']"


def imported_distributions():
    """Those of every import statement in the package, wherever it stands."""
    modules = set()
    for file in Path(vl.__file__).parent.rglob("*.py"):
        modules.update(IMPORT.findall(file.read_text(encoding="utf-8")))
    modules -= {*sys.stdlib_module_names, "voyager_lite"}
    return {canonicalize_name(DISTRIBUTIONS.get(module, module)) for module in modules}


def names_in(requirements):
    return {canonicalize_name(Requirement(each).name) for each in requirements}


def test_every_dependency_is_imported_and_every_import_is_declared():
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    required = names_in(project["dependencies"])
    optional = names_in(each for extra in extras.keys() - {"dev"} for each in extras[extra])
    imported = imported_distributions()
    assert required - imported == set()
    assert {COMES_WITH.get(name, name) for name in imported} - required - optional == set()
