"""Reading the files that people write: their text, their TOML, and what is wrong with them."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import BeforeValidator, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names

MAX_NESTING = 8
#: tomllib takes quadratic time on a dotted key with very many parts, so such keys are found first.
_LONG_KEY = re.compile(
    r"""(?m)(?:^|[{,\[])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.)"""
    rf"{{{MAX_NESTING}}}"
)
#: Advice for a line that does not parse, keyed by a pattern that matches a common mistake.
_COMMON_MISTAKES = {
    r"[\u2018\u2019\u201c\u201d]": "Use straight quotes.",
    r"[\xa0\u200b\u202f\ufeff]": "It holds an invisible character, such as a no-break space.",
    r"^\s*```": "Take out the Markdown fence.",
    r"\b(True|False)\b": "Write true and false in lower case.",
    r'"[^"]*\\(?!u[\da-fA-F]{4})': "In a path, write / for each backslash.",
}
_EXTRA = ("extra_forbidden", "unexpected_keyword_argument")
#: A pydantic validator that accepts a single string or path as a list of one.
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str | PathLike) else value)


def read_text(path: Path, most: int) -> str:
    """The text of a UTF-8 file. Raises `BadInput` if it has more than `most` characters."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most + 1)
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(text) > most:
        raise BadInput(f"{path} is longer than {most:,} characters")
    return text


def parse_toml(text: str, name: object) -> dict[str, Any]:
    """The table in the text of the file `name`, nested at most `MAX_NESTING` deep."""
    try:
        if not _LONG_KEY.search(text) and _fits(table := tomllib.loads(text), MAX_NESTING):
            return table
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else ""
        raise BadInput(f"{name}: {error}.{about_line(line)}") from None
    except ValueError:
        raise BadInput(f"{name}: a number has too many digits.") from None
    except RecursionError:
        pass
    raise BadInput(f"{name}: it nests more than {MAX_NESTING} deep.")


def _fits(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    parts = value.values() if isinstance(value, dict) else value
    return not parts or (depth > 0 and all(_fits(part, depth - 1) for part in parts))


def about_line(line: str) -> str:
    """Sentences that quote a line that does not parse and guess why, with a leading space."""
    line = line[:200].strip(" \t")
    advice = next(
        (f" {text}" for pattern, text in _COMMON_MISTAKES.items() if re.search(pattern, line)), ""
    )
    return f" The line is {line[:80]!r}.{advice}" if line else ""


def tidy_keys(table: Any, *, tidy: Callable[[str], str] = names.tidy) -> Any:
    """Normalize a table's keys, refusing keys that then collide. Other values are unchanged."""
    if not isinstance(table, Mapping):
        return table
    typed: dict[str, str] = {}
    for key in table:
        if (other := typed.setdefault(tidy(key), key)) != key:
            raise BadInput(f"{other[:60]!r} and {key[:60]!r} are the same key; keep one")
    return {tidied: table[key] for tidied, key in typed.items()}


#: A pydantic validator that applies `tidy_keys`.
Keyed = BeforeValidator(tidy_keys)


def first_mistake(
    error: ValidationError, fields: Collection[str] = (), top: Collection[str] = ()
) -> str:
    """Describe one validation error as "entry: problem".

    `fields` are the names to suggest for a misspelt key. `top` are the keys that belong above the
    first TOML table.
    """
    # A misspelt key also causes a "missing key" error, but the misspelling is the one to report.
    first = min(error.errors(), key=lambda each: each["type"] not in _EXTRA)
    entry, problem = entry_at(first["loc"]), first["msg"].removeprefix("Value error, ")
    if first["type"] in _EXTRA:
        typed = str(first["loc"][-1])
        nearest = names.suggestion(typed, set(fields) - {typed})
        advice = " It goes above the first [table]." if typed in top else nearest
        return f"{entry}: there is no such field here.{advice}"
    return f"{entry}: {problem}{'' if problem.endswith('?') else '.'}".removeprefix(": ")


def entry_at(parts: Collection[str | int]) -> str:
    """A place in a file, as "table.list[1].field". Lists count from 1."""
    return "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p[:60]}" for p in parts)[1:]
