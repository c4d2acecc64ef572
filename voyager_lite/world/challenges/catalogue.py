"""Finding a family by its name or its file, and reading a challenge as it is typed."""

import inspect
import os.path
import pkgutil
import re
import runpy
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.parsing.files import read_text
from voyager_lite.world.challenges import families
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.rules.mechanics import LEVELS, MOST_ROOMS, Structure
from voyager_lite.world.rules.schema import Rulebook

GROUPS = ("routes", "land", "fights", "machines")
MAX_FAMILY_CHARACTERS = 500_000
_HOW_TO_WRITE = " Write NAME or NAME:LEVEL, with + between the rooms of a dungeon."
#: A numbered line of a docstring, with the indented lines that continue it.
_NUMBERED = re.compile(r"^\d\. (.*(?:\n +.*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Family:
    """Rooms that take one kind of know-how, at five levels."""

    name: str
    group: str
    description: str
    draw: Callable[[Draft, int], None]
    #: A reference solution for each level. A user's family need not have any.
    solutions: tuple[Callable[..., object], ...]
    #: What each level asks for, from the docstring's numbered lines. Empty if it has not all five.
    levels: tuple[str, ...] = ()


#: A chain of rooms: the family and the level of each. A chain of several is a dungeon.
Challenge = tuple[tuple[Family, int], ...]


@cache
def builtin_names() -> list[str]:
    modules = pkgutil.iter_modules(families.__path__)
    return sorted(module.name for module in modules if not module.ispkg)


def family(name_or_path: str) -> Family:
    """A built-in family, or the one in a Python file. That file is run, as an import would."""
    if name_or_path.lower().endswith(".py"):
        path = Path(name_or_path)
        read_text(path, MAX_FAMILY_CHARACTERS)  # refuses a file that is too long, or is not UTF-8
        try:
            return _family(path.stem, runpy.run_path(name_or_path), name_or_path)
        except BadInput:
            raise
        except (Exception, SystemExit) as error:  # the user's code can raise anything
            raise BadInput(f"cannot load {path}: {type(error).__name__}: {error}") from None
    name = names.match(name_or_path, builtin_names())
    if name is None:
        nearest = names.suggestion(name_or_path, builtin_names())
        advice = nearest if name_or_path.isidentifier() else _HOW_TO_WRITE + nearest
        raise BadInput(f"there is no challenge called {name_or_path[:60]!r}.{advice}")
    return _family(name, vars(import_module(f"{families.__name__}.{name}")), name)


def _family(name: str, module: Mapping[str, Any], source: str) -> Family:
    group, solutions = names.tidy(str(module.get("GROUP"))), tuple(module.get("SOLUTIONS", ()))
    if not callable(module.get("draw")):
        raise BadInput(f"{source} needs a function draw(room, level).")
    if group not in GROUPS:
        raise BadInput(f"{source} needs a GROUP, which is one of {', '.join(GROUPS)}.")
    if len(solutions) not in (0, LEVELS) or not all(map(callable, solutions)):
        raise BadInput(f"{source}: SOLUTIONS needs one function for each of the {LEVELS} levels.")
    description, _, rest = inspect.cleandoc(module.get("__doc__") or "").partition("\n")
    levels = tuple(" ".join(text.split()) for text in _NUMBERED.findall(rest))
    levels = levels if len(levels) == LEVELS else ()
    return Family(name, group, description, module["draw"], solutions, levels)


def room_names(challenge: Challenge) -> list[str]:
    return [f"{each.name}:{level}" for each, level in challenge]


def challenge_name(challenge: Challenge) -> str:
    """A challenge as `read_challenge` takes it: "NAME:LEVEL+NAME:LEVEL"."""
    return "+".join(room_names(challenge))


def rooms_of(structure: Structure) -> Challenge:
    return tuple((family(room.family), room.level) for room in structure.rooms)


def read_challenge(typed: str, level: int = 1, book: Rulebook | None = None) -> Challenge:
    """Read "NAME", "NAME:LEVEL", or several of those joined by "+". `level` is the default.

    Given a rulebook, the name of one of its structures stands for that structure's rooms.
    """
    typed = str(typed).strip()
    structures = (
        {name: each for name, each in book.structures.items() if each.rooms} if book else {}
    )
    if (name := names.match(typed, [*structures, *builtin_names()])) in structures:
        return rooms_of(structures[name])
    # A file's own name can have a "+" in it.
    parts = [typed] if os.path.isfile(typed) else typed.split("+")  # noqa: PTH113 (takes any text)
    if len(parts) > MOST_ROOMS:
        raise BadInput(f"a dungeon has at most {MOST_ROOMS} rooms, not {len(parts)}.")
    return tuple(_read_room(part.strip(), level) for part in parts)


def _read_room(typed: str, level: int) -> tuple[Family, int]:
    name, colon, number = typed.rpartition(":")
    if colon and re.fullmatch(r"-?\d{1,9}", number.strip()):
        typed, level = name.strip(), int(number)
    if level not in range(1, LEVELS + 1):
        raise BadInput(f"a level is a whole number from 1 to {LEVELS}, not {level!r:.60}.")
    return family(typed), int(level)
