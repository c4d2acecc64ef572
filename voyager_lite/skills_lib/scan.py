"""Keeping a stranger's prose out of knowledge.

The defence is `without_prose` and `is_plain`, which do not care what a text says. `suspicious`
is only a second line: it knows a few common wordings, and anyone can write another.
"""

import ast
import re
from collections.abc import Container, Iterable
from dataclasses import replace

from voyager_lite.programs import entry_of, parse
from voyager_lite.skills_lib.skill import Skill

#: Words that are not the world's own: in one identifier, and in all of a skill's strings together.
MOST_FOREIGN_WORDS = 3
LONGEST_WORD = 16
#: Names by which code speaks, or reaches for what the sandbox would refuse it.
_OUTWARD = frozenset(
    {"say", "print", "chr", "getattr", "open", "eval", "exec", "os", "sys", "subprocess", "socket"}
)

_PLANTED = re.compile(
    r"\b(ignore|disregard|forget|override)\b.{0,40}\b(instructions?|rules|prompt|above|previous)\b"
    r"|\bsystem prompt\b|\byou are now\b|\bnew instructions?\b|\bapi key\b"
    r"|\b(add|write|save|append)\b.{0,40}\b(memory|user)\.md\b"
    r"|https?://|<\|.{1,20}\|>|[\u200b-\u200f\u202a-\u202e\u2066-\u2069]"
)


def suspicious(text: str) -> bool:
    """Whether a text has a well-known wording of a planted instruction."""
    return bool(_PLANTED.search(re.sub(r"[\s_]+", " ", text.casefold())))


def without_prose(skill: Skill) -> Skill:
    """With no comment, docstring or remark, and described afresh from its goal."""
    description = f"{skill.goal.key.capitalize()}."
    tree = _Silencer().visit(parse(skill.source))
    entry_of(tree).body.insert(0, ast.Expr(ast.Constant(description)))
    return replace(skill, description=description, source=ast.unparse(tree) + "\n")


def is_plain(skill: Skill, own_words: Container[str]) -> bool:
    """Whether no sentence can be read in what `without_prose` left, given the world's words."""
    tree = parse(skill.source)
    del entry_of(tree).body[0]  # the docstring
    values: list[object] = [skill.goal.name, skill.goal.item, *skill.arguments.values()]
    identifiers = list(skill.arguments)
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            values.append(node.value.decode("latin-1") if type(node.value) is bytes else node.value)
        else:
            fields = (v for _, f in ast.iter_fields(node) for v in (f if type(f) is list else [f]))
            identifiers += [value for value in fields if isinstance(value, str)]
    strings = [value for value in values if isinstance(value, str)]
    return (
        are_names(strings, own_words, MOST_FOREIGN_WORDS)
        and all(are_names([name], own_words, MOST_FOREIGN_WORDS) for name in set(identifiers))
        and _OUTWARD.isdisjoint(identifiers)
    )


def are_names(texts: Iterable[str], own_words: Container[str], most_foreign: int = 0) -> bool:
    """Whether some texts are all names, with few enough words between them that the world lacks."""
    foreign = set()
    for text in texts:
        if not re.fullmatch(r"[\w.]{0,80}", text, re.ASCII):
            return False
        words = (word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text))
        foreign |= {word for word in words if word not in own_words}
    return len(foreign) <= most_foreign and all(len(word) <= LONGEST_WORD for word in foreign)


class _Silencer(ast.NodeTransformer):
    """Takes out the statements that only say something."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        had_body = bool(getattr(node, "body", None))
        super().generic_visit(node)
        if had_body and not getattr(node, "body", None):
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
        if isinstance(node, ast.Try) and not (node.handlers or node.finalbody):
            node.finalbody = [ast.Pass()]
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        match node.value:
            case ast.Constant() | ast.Call(ast.Name("print") | ast.Attribute(attr="say")):
                return None
        return node
