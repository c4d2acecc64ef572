"""Rulebooks to and from TOML files."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import entry_at
from voyager_lite.parsing.names import suggestion
from voyager_lite.world.rules.chain import BUILTIN, Document, read_chain
from voyager_lite.world.rules.families import Families, Header
from voyager_lite.world.rules.fields import Entry
from voyager_lite.world.rules.references import Mistake, Where, find_mistakes
from voyager_lite.world.rules.schema import Rewarding, Rulebook

#: Finding the nearest name is slow in a large rulebook, and nobody reads more than these.
MAX_MISTAKES = 20
#: In all tables together. It keeps a rulebook that is far too large from being checked in full.
MAX_ENTRIES = 50_000


def read_rulebook(name_or_path: str | Path) -> Rulebook:
    """A built-in rulebook or a file, checked. `BadInput` lists the mistakes, one to a line."""
    chain = read_chain(name_or_path)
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


def builtin_base(name_or_path: str | Path) -> Rulebook | None:
    """The first built-in rulebook that a file's chain of `extends` leads to, if any."""
    bases = [path for path in read_chain(name_or_path) if path.parent == BUILTIN]
    return read_rulebook(bases[-1]) if bases else None


def from_toml(text: str) -> Rulebook:
    """What `to_toml` wrote. A person's file goes through `read_rulebook` instead."""
    return Rulebook.model_validate(tomllib.loads(text))


def to_toml(book: Rulebook) -> str:
    """A file that needs no other, and reads back as an equal rulebook in the same order."""
    # One entry to a line: a general writer would move the longer ones to the end of their table.
    lists, tables, document = [], [], book.model_dump(exclude_defaults=True)
    for name, table in document.items():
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
                        if len(self._origins) > MAX_ENTRIES:
                            raise BadInput(f"the tables have over {MAX_ENTRIES:,} entries.")
                except BadInput as error:
                    self._origins[str(path), name] = path, (name,)
                    self._mistakes.append(Mistake((str(path), name, key), str(error)))
                    if len(self._mistakes) > MAX_MISTAKES or len(self._origins) > MAX_ENTRIES:
                        raise self._refused(self._mistakes) from None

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
            raise self._refused(self._mistakes)
        try:
            book = Rulebook.model_validate(self._tables)
        except ValidationError as error:
            raise self._refused(list(_schema_mistakes(error))) from None
        if mistakes := find_mistakes(book):
            raise self._refused(mistakes)
        return book

    def _refused(self, mistakes: list[Mistake]) -> BadInput:
        if "layers" not in self._tables:
            advice = 'to add to a world, put extends = "overworld" above the first [table].'
            mistakes = [Mistake((), advice), *mistakes]
        return _refusal(mistakes, self._origins)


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
        if where[1:2] in (("extends",), ("terrain",), ("layers",)):
            yield Mistake(where[:2], "it goes above the first [table].")
        elif detail["type"] == "extra_forbidden":
            typed = str(where[-1])
            yield Mistake(where, "there is no such field here.", typed, fields - {typed})
        elif detail["type"] == "string_pattern_mismatch":
            kind = "colour like #aa3300" if where[-1] in ("colour", "accent") else "name like a_b2"
            yield Mistake(where, f"{detail['input'][:60]!r} is not a {kind}.")
        else:
            yield Mistake(where, f"{detail['msg']}.")


def _refusal(mistakes: list[Mistake], origins: dict[Where, tuple[Path, Where]]) -> BadInput:
    lines: dict[str, str] = {}
    for mistake in mistakes:
        if len(lines) == MAX_MISTAKES:
            return BadInput("\n".join([*lines.values(), "Mend these to see the rest."]))
        depth = next(n for n in (2, 1, 0) if mistake.where[:n] in origins)
        path, written = origins[mistake.where[:depth]]
        entry = entry_at((*written, *mistake.where[depth:]))
        line = ": ".join(filter(None, (str(path), entry, mistake.problem)))
        if line not in lines:
            lines[line] = line + suggestion(mistake.typed, mistake.known)
    return BadInput("\n".join(lines.values()))
