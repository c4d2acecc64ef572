"""Removing free text from an imported skill without changing what its code does."""

import ast
import builtins
from dataclasses import replace

from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.skills_lib.skill import Skill

_ERRORS = frozenset(
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, Exception)
)
#: If a skill defines any of these names, printing may run the skill's code, so prints are kept.
_PRINTING = frozenset({"print", "say", "str", "repr", "__str__", "__repr__", "__format__"})


def without_prose(skill: Skill, keep_error_messages: bool = False) -> Skill:
    """Remove comments, docstrings, prints and error messages; describe the skill by its goal."""
    description = f"{skill.goal.key.capitalize()}."
    tree = _silenced(skill.source, keep_error_messages)
    entry_of(tree).body.insert(0, ast.Expr(ast.Constant(description)))
    return replace(skill, description=description, source=ast.unparse(tree) + "\n")


def reads_error_messages(skill: Skill) -> bool:
    """Whether a skill's behaviour could depend on the message of an error that it catches."""
    nodes = list(ast.walk(_silenced(skill.source, keep_error_messages=False)))
    caught = {node.name for node in nodes if isinstance(node, ast.ExceptHandler)}
    harmless: list[ast.expr | None] = []
    for node in nodes:
        match node:
            case ast.Attribute(error, "kind"):
                harmless.append(error)
            case ast.Raise(error, cause):
                harmless += [error, cause]
    uses = (node for node in nodes if isinstance(node, ast.Name) and node.id in caught)
    return any(use not in harmless for use in uses)


def _silenced(source: str, keep_error_messages: bool) -> ast.Module:
    tree = parse(source)
    return _Silencer(tree, keep_error_messages).visit(tree)


class _Silencer(ast.NodeTransformer):
    """Removes the text of messages, but keeps the expressions evaluated to build them."""

    def __init__(self, tree: ast.Module, keep_error_messages: bool) -> None:
        defined, own_errors = set(), set()
        for node in ast.walk(tree):
            match node:
                case ast.FunctionDef(name) | ast.Name(name, ast.Store()) | ast.arg(name):
                    defined.add(name)
                case ast.ClassDef(name, [ast.Name(base)], decorator_list=[]) if base in _ERRORS:
                    own_errors.add(name)
        self._keep_printing = not _PRINTING.isdisjoint(defined)
        self._keep_error_messages = keep_error_messages
        self._errors = _ERRORS - defined
        if "__init__" not in defined:  # then the skill's own errors only store their messages
            self._errors |= own_errors

    def generic_visit(self, node: ast.AST) -> ast.AST:
        had_body = bool(getattr(node, "body", None))
        super().generic_visit(node)
        if had_body and not getattr(node, "body", None):
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
        if isinstance(node, ast.Try) and not (node.handlers or node.finalbody):
            node.finalbody = [ast.Pass()]
        return node

    def visit_Expr(self, node: ast.Expr) -> list[ast.Expr]:
        match node.value:
            case ast.Constant():
                return []
            case ast.Call(ast.Name("print") | ast.Attribute(ast.Name(), "say")) as call:
                if not self._keep_printing:
                    return list(map(ast.Expr, _computed(*_arguments(call))))
        return [node]

    def visit_Raise(self, node: ast.Raise) -> ast.Raise:
        match node.exc:
            case ast.Call(ast.Name(name), [message]) as call if name in self._errors:
                if not self._keep_error_messages:
                    parts = _computed(message)
                    call.args = [ast.Tuple(parts)] if parts else []
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        if node.msg and not self._keep_error_messages:
            parts = _computed(node.msg)
            node.msg = ast.Tuple(parts) if parts else None
        return node


def _computed(*messages: ast.expr | None) -> list[ast.expr]:
    """The subexpressions of messages that could have side effects or raise, in evaluation order."""
    parts: list[ast.expr] = []
    for message in messages:
        match message:
            case None | ast.Constant() | ast.Name():
                pass
            case ast.JoinedStr(values):
                parts += _computed(*values)
            case ast.FormattedValue(value, _, spec):
                parts += _computed(value, spec)
            case ast.Tuple(values) | ast.List(values) | ast.Starred(ast.List(values)):
                parts += _computed(*values)
            case ast.Starred():  # unpacking runs a generator
                parts.append(ast.List([message]))
            case ast.BinOp(left, _, right) if _is_text(message):
                parts += _computed(left, right)
            case ast.Call(ast.Attribute(text, "join"), [values]) if _is_text(text):
                parts += _computed(text, ast.Starred(values))
            case ast.Call(ast.Attribute(text)) if _is_text(text):
                parts += _computed(text, *_arguments(message))
            case ast.Call(ast.Name("str" | "repr"), [value]):
                parts += _computed(value)
            case ast.IfExp(test, body, other):
                branches = ast.Tuple(_computed(body)), ast.Tuple(_computed(other))
                parts.append(ast.IfExp(test, *branches))
            case ast.BoolOp(operator, [*tests, last]):
                parts.append(ast.BoolOp(operator, [*tests, ast.Tuple(_computed(last))]))
            case _:
                parts.append(message)
    return parts


def _arguments(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def _is_text(node: ast.expr) -> bool:
    match node:
        case ast.Constant(str()) | ast.JoinedStr():
            return True
        case ast.BinOp(left, _, right):
            return _is_text(left) or _is_text(right)
    return False
