"""Families: one entry with `{name}` in it stands for an entry for each member."""

import itertools
import math
import re
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import suggestion
from voyager_lite.world.rules.fields import Entry, Name

#: The most text that the families of one rulebook may stand for, in characters.
MAX_EXPANSION = 4_000_000
PLACEHOLDER = re.compile(r"\{(\w+)(?:\.(\w+))?\}")


def _with_values(members: Any) -> Any:
    return {str(member): {} for member in members} if isinstance(members, list) else members


Values = dict[Name, Annotated[str, Field(max_length=49)] | bool | int | float]
Members = Annotated[dict[Name, Values], BeforeValidator(_with_values), Field(min_length=1)]


class Header(Entry):
    """The part of a file that is not in the rulebook itself."""

    title: str = ""
    families: dict[Name, Members] = Field(default_factory=dict)


class Families:
    def __init__(self) -> None:
        self._members: dict[str, dict[str, Values]] = {}
        self._characters_left = MAX_EXPANSION

    def add(self, header: Header) -> None:
        for family, members in header.families.items():
            known = self._members.setdefault(family, {})
            for member, values in members.items():
                known[member] = known.get(member, {}) | values

    def expand(self, template: Any, over: Any) -> Iterator[Any]:
        """Copies of `template`, one for each choice of members of the families named in `over`."""
        named = dict.fromkeys(family for family, _ in PLACEHOLDER.findall(repr(over)))
        if not named:
            yield template
            return
        choices = [self._family(name) for name in named]
        self._characters_left -= math.prod(map(len, choices)) * len(repr(template))
        if self._characters_left < 0:
            raise BadInput(f"families expand to more than {MAX_EXPANSION:,} characters.")
        for members in itertools.product(*choices):
            yield self._fill(template, dict(zip(named, members, strict=True)))

    def _family(self, name: str) -> dict[str, Values]:
        if name not in self._members:
            raise BadInput(f"there is no family {name}.{suggestion(name, self._members)}")
        return self._members[name]

    def _fill(self, template: Any, chosen: dict[str, str]) -> Any:
        if isinstance(template, dict):
            return {self._fill(k, chosen): self._fill(v, chosen) for k, v in template.items()}
        if isinstance(template, list):
            return [self._fill(part, chosen) for part in template]
        if not isinstance(template, str) or "{" not in template:
            return template
        # A placeholder that stands alone keeps its type, so that it can be a number.
        if alone := PLACEHOLDER.fullmatch(template):
            return self._value(alone, chosen)
        return PLACEHOLDER.sub(lambda found: str(self._value(found, chosen)), template)

    def _value(self, placeholder: re.Match[str], chosen: dict[str, str]) -> Any:
        family, key = placeholder.groups()
        if family not in chosen:
            return placeholder[0]
        if key is None:
            return chosen[family]
        values = self._members[family][chosen[family]]
        if key not in values:
            raise BadInput(f"{family} {chosen[family]} has no {key}.{suggestion(key, values)}")
        return values[key]
