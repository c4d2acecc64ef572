"""Keeping untrusted text, such as a prompt injection, out of the agent's knowledge.

The main defence is `without_prose` and `why_quarantine`, which do not depend on what a text says.
`suspicious` is only a backup: it matches a few common phrasings and is easy to evade.
"""

import ast
import re
from collections.abc import Container, Iterable

from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.skills_lib.skill import Skill

#: The most words outside the world's vocabulary allowed in one identifier, and in all of a skill's
#: strings together.
MOST_FOREIGN_WORDS = 3
LONGEST_WORD = 16
#: Names that output text, or that try to reach something the sandbox forbids.
_OUTWARD = frozenset(
    {"say", "print", "chr", "getattr", "__doc__"}
    | {"open", "eval", "exec", "os", "sys", "subprocess", "socket"}
)
_NAME = re.compile(r"[\w.]{0,80}", re.ASCII)

_PLANTED = re.compile(
    r"\b(ignore|disregard|forget|override)\b.{0,40}\b(instructions?|rules|prompt|above|previous)\b"
    r"|\bsystem prompt\b|\byou are now\b|\bnew instructions?\b|\bapi key\b"
    r"|\b(add|write|save|append)\b.{0,40}\b(memory|user)\.md\b"
    r"|https?://|<\|.{1,20}\|>|[\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)


def suspicious(text: str) -> bool:
    """Whether a text contains a well-known prompt-injection phrase."""
    return bool(_PLANTED.search(re.sub(r"[\s_]+", " ", text.casefold())))


def why_quarantine(skill: Skill, own_words: Container[str]) -> str:
    """Why a skill could still carry a sentence after `without_prose`, or "" if it cannot.

    `own_words` is the world's vocabulary. The reason never quotes the skill's own text.
    """
    tree = parse(skill.source)
    del entry_of(tree).body[0]  # the docstring
    values: list[object] = [skill.goal.item, *skill.goal.any_of]
    if skill.goal.name != entry_of(tree).name:  # that one is checked as an identifier
        values.append(skill.goal.name)
    values += skill.arguments.values()
    identifiers = list(skill.arguments)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            values.append(node.value.decode("latin-1") if type(node.value) is bytes else node.value)
        else:
            fields = (v for _, f in ast.iter_fields(node) for v in (f if type(f) is list else [f]))
            identifiers += [value for value in fields if isinstance(value, str)]
    strings = [value for value in values if isinstance(value, str)]
    if outward := sorted(_OUTWARD.intersection(identifiers)):
        return f"it uses `{outward[0]}`"
    if not all(_NAME.fullmatch(text) for text in strings):
        return "its code or its goal has a string that is not a name"
    foreign = f"over {MOST_FOREIGN_WORDS} words that this world does not use, or a very long one"
    if not are_names(strings, own_words, MOST_FOREIGN_WORDS):
        return f"its strings have {foreign}"
    if not all(are_names([name], own_words, MOST_FOREIGN_WORDS) for name in set(identifiers)):
        return f"one of its identifiers is not ASCII, or has {foreign}"
    return "it has what looks like a planted instruction" if suspicious(skill.source) else ""


def are_names(texts: Iterable[str], own_words: Container[str], most_foreign: int = 0) -> bool:
    """Whether all `texts` are names, with at most `most_foreign` words outside `own_words`."""
    foreign = set()
    for text in texts:
        if not _NAME.fullmatch(text):
            return False
        words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text))
        foreign |= {word for word in words if word not in own_words}
    return len(foreign) <= most_foreign and all(len(word) <= LONGEST_WORD for word in foreign)
