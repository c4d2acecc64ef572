"""A user's own curriculum, coder or critic, named as "file.py:Name" or "package.module:Name"."""

import importlib.util
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.lab import fingerprint

#: The methods that each role must have.
ROLES = {"curriculum": ("propose",), "coder": ("name", "write", "distil"), "critic": ("judge",)}
_REFERENCE = re.compile(r"(.+):([^\W\d]\w*)")


def is_reference(value: object) -> bool:
    return isinstance(value, str) and bool(_REFERENCE.fullmatch(value))


def file_of(reference: str, folder: Path) -> Path | None:
    """The file that a reference names, unless it names an installed module."""
    module = reference.rpartition(":")[0]
    path = folder / f"{module.removesuffix('.py')}.py"
    return path if module.endswith(".py") or path.is_file() else None


def make(references: Mapping[str, str], folder: Path) -> tuple[dict[str, Any], str]:
    """The roles that some references name, and the fingerprint of the code that a run then uses."""
    made = {role: _make(role, reference, folder) for role, reference in references.items()}
    code = fingerprint.of_run(module for _, module in made.values())
    return {role: each for role, (each, _) in made.items()}, code


def _make(role: str, reference: str, folder: Path) -> tuple[Any, ModuleType]:
    """Import a class or a function, and call it with no arguments."""
    home, _, name = reference.rpartition(":")
    try:
        path = file_of(reference, folder)
        module = _module_in(path) if path else importlib.import_module(home)
        made = getattr(module, name)()
    except Exception as error:  # a user's module can raise anything
        raise BadInput(f"cannot make the {role} {reference}: {error}") from None
    if lacking := [name for name in ROLES[role] if not hasattr(made, name)]:
        raise BadInput(f"{reference} is no {role}: it has no {' or '.join(lacking)}")
    return made, module


def _module_in(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"own_role_{path.stem}", path)
    assert spec and spec.loader
    # `dataclass` looks a class's module up by name.
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
