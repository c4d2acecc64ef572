"""Changing the values in `run.toml` while its comments and layout stay as the user has them."""

import tomllib
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from voyager_lite.parsing.names import tidy


def updated(text: str, before: str, after: str) -> str:
    """`text`, with the changes that lead from the TOML `before` to the TOML `after`."""
    document = tomlkit.parse(text)
    _apply(document, tomllib.loads(before), tomllib.loads(after))
    return tomlkit.dumps(document)


def _apply(
    table: MutableMapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]
) -> None:
    typed = {tidy(key): key for key in table}
    for name in {**before, **after}:
        key, old, new = typed.get(tidy(name), name), before.get(name), after.get(name)
        if new == old:
            continue
        if new is None:
            table.pop(key, None)
        elif isinstance(old, dict) and isinstance(new, dict) and key in table:
            _apply(table[key], old, new)
        else:
            table[key] = new
