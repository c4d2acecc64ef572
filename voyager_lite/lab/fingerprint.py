"""Hashes of the code that makes a run: this package, and all that a user's own roles import."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec
from inspect import ismodule
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

from voyager_lite.errors import BadInput

PACKAGE = Path(__file__).parents[1]
_SOURCE_SUFFIXES = (".py", ".toml", ".jinja", ".txt")
#: These subpackages only start or read runs, so they are left out of a run's fingerprint. The
#: exceptions are the two files in `_INSIDE_RUNS`.
_OUTSIDE_RUNS = ("cli", "dataset", "envs", "lab", "mcp", "viewer")
_INSIDE_RUNS = ("lab/trial.py", "lab/head_start.py")
_IMPORT_FUNCTIONS = ("import_module", "__import__")
#: The hash that each imported module's file had when this process first looked at it.
_first_seen: WeakKeyDictionary[ModuleType, str] = WeakKeyDictionary()


def of_run(role_modules: Iterable[ModuleType] = ()) -> str:
    """A hash of the code that affects a run. It does not depend on the machine or on file paths."""
    own = {
        name: digest
        for name, digest in _package_files().items()
        if name in _INSIDE_RUNS or name.partition("/")[0] not in _OUTSIDE_RUNS
    }
    return _hash((_package_version(), own, [_imported_by(module) for module in role_modules]))


def of_package() -> str:
    """A hash of the whole package, including the measures."""
    return _hash(_package_files())


@cache
def _package_version() -> str:
    return metadata.version("voyager-lite")


@cache
def _package_files() -> dict[str, str]:
    files = (path for path in PACKAGE.rglob("*") if path.suffix in _SOURCE_SUFFIXES)
    return dict(sorted((path.relative_to(PACKAGE).as_posix(), _of_file(path)) for path in files))


def _imported_by(role: ModuleType) -> list[tuple[str, str]]:
    """Each module that a role imports, even indirectly, with its file hash or release version."""
    found: dict[str, str] = {}
    # Also start from the modules in the role's globals, which catches those imported by a computed
    # name or a path.
    held = [role, *(value for value in vars(role).values() if ismodule(value))]
    waiting = [module.__spec__ for module in held if module.__spec__]
    while waiting:
        spec = waiting.pop()
        top = spec.name.partition(".")[0]
        if spec.name in found or _is_known(top) or not (spec.has_location and spec.origin):
            continue
        path = Path(spec.origin)
        if version := _released_version(top, path):
            found[top] = version
            continue
        found[spec.name] = _unchanged_since_import(spec.name, path)
        for name in (spec.parent or "", *_names_imported(path, spec.parent or "")):
            waiting += _specs_of(name)
    return sorted(found.items())


def _is_known(top: str) -> bool:
    return top == PACKAGE.name or top in sys.stdlib_module_names


def _names_imported(path: Path, package: str) -> Iterator[str]:
    """Every name imported in a file, including inside functions. Some may not be modules."""
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (SyntaxError, ValueError):  # such as a compiled extension
        return
    for node in nodes:
        match node:
            case ast.Import(names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module, names, level):
                with suppress(ImportError):
                    home = importlib.util.resolve_name("." * level + (module or ""), package)
                    yield from (f"{home}.{alias.name}" for alias in names)
            case ast.Call(
                ast.Name(called) | ast.Attribute(attr=called), [ast.Constant(str(name)), *_]
            ) if called in _IMPORT_FUNCTIONS:
                yield name


def _specs_of(name: str) -> Iterator[ModuleSpec]:
    """What importing a dotted name would load: its packages, and then the module itself."""
    parts = name.split(".")
    for length in range(1, len(parts) + 1):
        try:
            spec = importlib.util.find_spec(".".join(parts[:length]))
        except Exception:  # this imports the package, and a user's package can raise anything
            return
        if spec is None or _is_known(parts[0]):
            return
        yield spec
        is_released = spec.origin and _released_version(parts[0], Path(spec.origin))
        if is_released or not spec.submodule_search_locations:
            return


def _released_version(top: str, path: Path) -> str:
    """The version of a package installed from an index, or "" for any other package.

    A package installed from a folder or a git URL can change while its version stays the same.
    """
    if not {"site-packages", "dist-packages"} & set(path.parts):
        return ""
    found = [metadata.distribution(name) for name in _distributions().get(top, ())]
    if any(each.read_text("direct_url.json") for each in found):
        return ""
    return " ".join(sorted({each.version for each in found}))


_distributions = cache(metadata.packages_distributions)


def _unchanged_since_import(name: str, path: Path) -> str:
    digest, module = _of_file(path), sys.modules.get(name)
    if module and _first_seen.setdefault(module, digest) != digest:
        raise BadInput(f"{path} has changed since this process imported it. Start again.")
    return digest


def _of_file(path: Path) -> str:
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def _hash(parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
