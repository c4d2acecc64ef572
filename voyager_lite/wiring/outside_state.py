"""State that a plug-in keeps outside `situation.state`, which a resumed run would not have.

Python's and NumPy's global random generators are seeded at each commit, so they resume alike.
Variables and files are hashed at each commit, and a run is resumed only if the hashes still match.
"""

import hashlib
import inspect
import logging
import os
import pickle
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from voyager_lite.errors import BadInput
from voyager_lite.store import Journal, Status
from voyager_lite.store.writer import Store
from voyager_lite.wiring.plugins import Plugins

_ADVICE = (
    "Keep it in situation.state. If it cannot change the plug-in's answers, list its name in the "
    "class attribute `caches`"
)
#: For each plug-in in a live run, by its `id`: the files that it has read, and has written.
_opened: dict[int, tuple[set[str], set[str]]] = {}


def refuse_if_lost(plugins: Plugins, journal: Journal) -> None:
    """Raise `BadInput` if a plug-in has lost state that it had at the last commit."""
    recorded = journal.outside_state()
    now = _hashes(plugins, recorded) if recorded else {}
    for key in recorded:
        if now.get(key) != recorded[key] and not _is_cache(key, plugins):
            raise BadInput(f"the run would not go on as before: it has lost its {key}. {_ADVICE}.")


@contextmanager
def guarded(plugins: Plugins, store: Store) -> Iterator[None]:
    """While a run goes on, seed the global generators, and record what the plug-ins change."""
    recorded = store.journal.outside_state()
    start = _hashes(plugins, recorded)

    def before_commit(status: Status) -> dict[str, object]:
        for key, value in _hashes(plugins, recorded).items():
            if key not in recorded and value != start.get(key):
                warning = "The run cannot be resumed once its %s is lost. %s."
                logging.getLogger(__name__).warning(warning, key, _ADVICE)
            if key in recorded or value != start.get(key):
                recorded[key] = value
        _seed(status)
        return {"outside_state": recorded}

    _listen_for_files()
    _opened.update({id(plugin): (set(), set()) for plugin in plugins.values()})
    generators = random.getstate(), np.random.get_state()
    store.before_commit.append(before_commit)
    try:
        _seed(store.status)
        yield
    finally:
        random.setstate(generators[0])
        np.random.set_state(generators[1])
        for plugin in plugins.values():
            _opened.pop(id(plugin), None)


def _seed(status: Status) -> None:
    random.seed(f"{status.seed}/{status.iterations}/plug-ins")
    np.random.seed(random.getrandbits(32))


def _hashes(plugins: Plugins, recorded: dict[str, str]) -> dict[str, str]:
    """By "ROLE's variable NAME" or "ROLE's file PATH"."""
    values: dict[str, object] = {}
    for role, plugin in plugins.items():
        values |= {f"{role}'s variable {name}": value for name, value in _variables(plugin)}
        read, written = _opened.get(id(plugin), (set(), set()))
        prefix = f"{role}'s file "
        known = {key.removeprefix(prefix) for key in recorded if key.startswith(prefix)}
        for path in map(Path, known | (read & written)):
            values[f"{prefix}{path}"] = path.is_file() and path.read_bytes()
    return {key: _hash(value) for key, value in values.items() if not _is_cache(key, plugins)}


def _is_cache(key: str, plugins: Plugins) -> bool:
    role, _, name = key.split(" ", 2)
    return Path(name).name in getattr(plugins.get(role.removesuffix("'s")), "caches", ())


def _variables(plugin: object) -> Iterator[tuple[str, object]]:
    """Its attributes, and the globals and closures that its functions use, directly or not."""
    members = inspect.getmembers_static(plugin)
    found, seen = [(name, value) for name, value in members if not name.startswith("__")], set()
    for name, value in found:  # which grows as it is walked
        value = getattr(plugin, name, None) if inspect.ismemberdescriptor(value) else value
        if not isinstance(value, FunctionType):
            if not (callable(value) or inspect.ismodule(value)):
                yield name, value
        elif value not in seen and not str(value.__module__).startswith("voyager_lite."):
            seen.add(value)
            known = value.__globals__
            found += [(each, known[each]) for each in _names(value.__code__) if each in known]
            found += inspect.getclosurevars(value).nonlocals.items()


def _names(code: CodeType) -> list[str]:
    inner = (each for each in code.co_consts if isinstance(each, CodeType))
    return [*code.co_names, *(name for each in inner for name in _names(each))]


def _hash(value: object) -> str:
    try:
        data = pickle.dumps(value)
    except Exception:  # such as a client with a lock. Assume that an iterator has advanced
        data = os.urandom(8) if isinstance(value, Iterator) else ascii(value).encode()
    return hashlib.sha256(data).hexdigest()[:16]


@cache
def _listen_for_files() -> None:
    """Install, once, an audit hook that records the files that a plug-in's methods open."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if not (_opened and event in ("open", "sqlite3.connect")) or isinstance(arguments[0], int):
            return
        mode = arguments[2] & (os.O_WRONLY | os.O_RDWR) if event == "open" else os.O_RDWR
        for frame, _ in traceback.walk_stack(sys._getframe(1)):
            if frame.f_globals.get("__name__", "").startswith(("voyager_lite.", "importlib.")):
                return
            if files := _opened.get(id(frame.f_locals.get("self"))):
                (read, written), path = files, os.path.realpath(os.fsdecode(arguments[0]))
                if mode != os.O_WRONLY:
                    read.add(path)
                if mode != os.O_RDONLY:
                    written.add(path)

    sys.addaudithook(note)
