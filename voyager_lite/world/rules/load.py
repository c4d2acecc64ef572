"""Rulebooks to and from TOML files."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.names import suggestion
from voyager_lite.world.rules.families import Families, Header
from voyager_lite.world.rules.references import Mistake, Where, find_mistakes
from voyager_lite.world.rules.schema import Entry, Rewarding, Rulebook

BUILTIN = Path(__file__).parent / "builtin"
MAX_BYTES = 4_000_000
MAX_NESTING = 8
MAX_FILES = 8
#: Finding the nearest name is slow in a large rulebook, so only the first mistakes get one.
MAX_SUGGESTIONS = 20
#: tomllib takes quadratic time over a key of very many parts, so those are found beforehand.
LONG_KEY = re.compile(
    rf"""(?m)(?:^|[{{,\[])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.)"""
    rf"{{{MAX_NESTING}}}"
)

Document = dict[str, Any]


def builtin_names() -> list[str]:
    return sorted(path.stem for path in BUILTIN.glob("*.toml"))


def read_rulebook(name_or_path: str | Path) -> Rulebook:
    """A built-in rulebook or a file, checked. `BadInput` lists the mistakes, one to a line."""
    chain = _read_chain(_locate(name_or_path, Path()))
    families = Families()
    for path, document in chain.items():
        header = {key: document.pop(key) for key in Header.model_fields if key in document}
        try:
            families.add(Header.model_validate(header))
        except ValidationError as error:
            raise _refusal(list(_schema_mistakes(error)), {(): (path, ())}) from None
    draft = _Draft(families)
    for path, document in chain.items():
        draft.add(path, document)
    return draft.finish()


def to_toml(book: Rulebook) -> str:
    """A file that needs no other, and reads back as an equal rulebook in the same order."""
    # One entry to a line: a general writer would move the longer ones to the end of their table.
    lists, tables = [], []
    for name, table in book.model_dump(exclude_defaults=True).items():
        if isinstance(table, list):
            lists += [f"{name} = [", *(f"  {_inline(entry)}," for entry in table), "]", ""]
        else:
            tables += [f"[{name}]", *(f"{key} = {_inline(v)}" for key, v in table.items()), ""]
    return "\n".join(lists + tables)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        keys = (json.dumps(key) if key.startswith("#") else key for key in value)
        pairs = (f"{key} = {_inline(v)}" for key, v in zip(keys, value.values(), strict=True))
        return f"{{ {', '.join(pairs)} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return repr(value) if isinstance(value, float) else json.dumps(value)


def _locate(name_or_path: str | Path, folder: Path) -> Path:
    name = str(name_or_path).lower()
    return BUILTIN / f"{name}.toml" if name in builtin_names() else folder / name_or_path


def _read_chain(path: Path) -> dict[Path, Document]:
    """A file and those that it extends, the base first."""
    chain: dict[Path, Document] = {}
    asker = ""
    while True:
        chain[path] = _parse(path, asker)
        base = chain[path].pop("extends", None)
        if base is None:
            return dict(reversed(chain.items()))
        asker = f"{path}: extends: "
        if not isinstance(base, str):
            raise BadInput(f"{asker}it must be one name or path, in quotes.")
        path = _locate(base, path.parent)
        if path in chain or len(chain) == MAX_FILES:
            raise BadInput(f"{asker}this goes in a circle, or through over {MAX_FILES} files.")


def _parse(path: Path, asker: str) -> Document:
    try:
        if not path.is_file():
            names = builtin_names()
            problem = f"it is neither a file nor a built-in rulebook ({', '.join(names)})."
            raise BadInput(problem + suggestion(path.name, names))
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"it is larger than {MAX_BYTES:,} bytes.")
        text = path.read_text(encoding="utf-8-sig")
        if LONG_KEY.search(text):
            raise RecursionError
        return {
            key.lower(): value if key.lower() == "extends" else _lower(value, MAX_NESTING)
            for key, value in tomllib.loads(text).items()
        }
    except RecursionError:
        raise BadInput(f"{path}: it nests more than {MAX_NESTING} deep.") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"{asker}{path}: {error}") from None


def _lower(value: Any, depth: int) -> Any:
    if depth == 0:
        raise RecursionError
    if isinstance(value, dict):
        lowered = {key.lower(): _lower(part, depth - 1) for key, part in value.items()}
        if isinstance(value.get("texts"), list):  # a sign's prose, not names
            lowered["texts"] = value["texts"]
        return lowered
    if isinstance(value, list):
        return [_lower(part, depth - 1) for part in value]
    return value.lower() if isinstance(value, str) else value


class _Draft:
    """Files laid over one another, remembering where each entry was written."""

    def __init__(self, families: Families) -> None:
        self._families = families
        self._tables: Document = {}
        self._origins: dict[Where, tuple[Path, Where]] = {}
        self._mistakes: list[Mistake] = []

    def add(self, path: Path, document: Document) -> None:
        self._origins[()] = path, ()
        for name, table in document.items():
            self._origins[name,] = path, (name,)
            entries: dict[Any, Any]
            blank: list[Any] | Document
            if name == "terrain" and isinstance(table, list):
                entries, blank = dict(enumerate(table)), []
            elif name != "terrain" and isinstance(table, dict):
                entries, blank = table, {}
            else:
                self._tables[name] = table
                continue
            if type(self._tables.setdefault(name, blank)) is not type(blank):
                continue  # An earlier file has the wrong type here, and the schema will say so.
            for key, entry in entries.items():
                try:
                    for place in self._put(name, key, entry):
                        self._origins[name, place] = path, (name, key)
                except BadInput as error:
                    self._origins[str(path), name] = path, (name,)
                    self._mistakes.append(Mistake((str(path), name, key), str(error)))

    def _put(self, name: str, key: str | int, entry: Any) -> Iterator[str | int]:
        """Expand one entry into its table, and yield each key or index that it takes."""
        table, expand = self._tables[name], self._families.expand
        if name == "terrain":
            for stroke in expand(entry, over=entry):
                yield len(table)
                table.append(stroke)
            return
        for filled, value in expand([key, entry], over=key):
            if name in ("tags", "milestones") and isinstance(value, list):
                value = [member for text in value for member in expand(text, over=text)]
            old = table.get(filled)
            if name == "tags" and isinstance(old, list) and isinstance(value, list):
                old += value
            else:
                table[filled] = _merge(old, value)
            yield filled

    def finish(self) -> Rulebook:
        if self._mistakes:
            raise _refusal(self._mistakes, self._origins)
        try:
            book = Rulebook.model_validate(self._tables)
        except ValidationError as error:
            mistakes = list(_schema_mistakes(error))
            if "layers" not in self._tables:
                advice = 'to add to a world, put extends = "overworld" above the first [table].'
                mistakes.append(Mistake((), advice))
            raise _refusal(mistakes, self._origins) from None
        if mistakes := find_mistakes(book):
            raise _refusal(mistakes, self._origins)
        return book


def _merge(old: Any, new: Any) -> Any:
    """A later entry replaces the fields that it gives; within `look`, too."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | new | ({"look": _merge(old.get("look"), new["look"])} if "look" in new else {})


def _schema_mistakes(error: ValidationError) -> Iterator[Mistake]:
    models = (*Entry.__subclasses__(), *Rewarding.__subclasses__())
    fields = {"extends", *(field for model in models for field in model.model_fields)}
    for detail in error.errors():
        where = tuple(part for part in detail["loc"] if part != "[key]")
        if detail["type"] == "extra_forbidden":
            typed = str(where[-1])
            yield Mistake(where, "there is no such field here.", typed, fields - {typed})
        elif detail["type"] == "string_pattern_mismatch":
            kind = "colour like #aa3300" if where[-1] in ("colour", "accent") else "name like a_b2"
            yield Mistake(where, f"{detail['input'][:60]!r} is not a {kind}.")
        else:
            yield Mistake(where, f"{detail['msg']}.")


def _refusal(mistakes: list[Mistake], origins: dict[Where, tuple[Path, Where]]) -> BadInput:
    lines: dict[str, None] = {}
    for number, mistake in enumerate(mistakes):
        depth = next(n for n in (2, 1, 0) if mistake.where[:n] in origins)
        path, written = origins[mistake.where[:depth]]
        parts = (*written, *mistake.where[depth:])
        entry = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in parts)[1:]
        hint = suggestion(mistake.typed, mistake.known) if number < MAX_SUGGESTIONS else ""
        lines[": ".join(filter(None, (str(path), entry, mistake.problem + hint)))] = None
    return BadInput("\n".join(lines))
