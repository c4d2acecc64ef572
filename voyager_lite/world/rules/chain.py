"""Finding and parsing a rulebook's files: the one named, and those that it extends."""

import os.path
import re
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.parsing.files import parse_toml, read_text, tidy_keys

BUILTIN = Path(__file__).parent / "builtin"
MAX_CHARACTERS = 4_000_000
MAX_FILES = 8

Document = dict[str, Any]


def builtin_names() -> list[str]:
    return sorted(path.stem for path in BUILTIN.glob("*.toml"))


def read_chain(name_or_path: str | Path) -> dict[Path, Document]:
    """A file and those that it extends, the base first, with their names tidied."""
    chain: dict[Path, Document] = {}
    path = _locate(str(name_or_path), Path())
    while True:
        table = parse_toml(read_text(path, MAX_CHARACTERS), path)
        try:
            table = tidy_keys(table)
            base = table.pop("extends", None)
            chain[path] = _tidied(table)
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        if base is None:
            return dict(reversed(chain.items()))
        asker = f"{path}: extends: "
        if not isinstance(base, str):
            raise BadInput(f"{asker}it must be one name or path, in quotes.")
        path = _locate(base, path.parent, asker)
        if path in chain or len(chain) == MAX_FILES:
            raise BadInput(f"{asker}this goes in a circle, or through over {MAX_FILES} files.")


def _locate(name: str, folder: Path, asker: str = "") -> Path:
    known = builtin_names()
    if names.tidy(name) in known:
        return BUILTIN / f"{names.tidy(name)}.toml"
    # Unlike pathlib, os.path takes any text without raising, however long.
    path = folder / os.path.expanduser(name)  # noqa: PTH111
    if not os.path.isfile(path):  # noqa: PTH113
        problem = f"is neither a file nor a built-in rulebook ({', '.join(known)})."
        raise BadInput(f"{asker}{name[:300]!r} {problem}{names.suggestion(path.name, known)}")
    return path


def _tidied(value: Any) -> Any:
    if isinstance(value, dict):
        pairs = tidy_keys(value, tidy=_tidied).items()
        # A sign's texts and a room's rows are not names.
        return {key: part if key in ("texts", "rows") else _tidied(part) for key, part in pairs}
    if isinstance(value, list):
        return [_tidied(part) for part in value]
    if not isinstance(value, str):
        return value
    # A family's value may be only part of a name, or a number in quotes, and must keep its shape.
    return names.tidy(value) if re.search(r"\s|:|-[^\W\d]", value) else value.lower()
