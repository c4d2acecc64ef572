"""The reference solution of a challenge, as a program for the sandbox."""

import ast
import inspect
import textwrap
from collections.abc import Callable, Mapping
from types import FunctionType, ModuleType
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.records import Program
from voyager_lite.world.challenges.catalogue import Challenge
from voyager_lite.world.rules.schema import Rulebook


def reference_program(challenge: Challenge, book: Rulebook) -> Program:
    """Each room's solution in turn, with all that they call, in the names of a rulebook."""
    collector, calls = _Collector(book.mechanics.renamed if book.mechanics else {}), []
    for family, level in challenge:
        if not family.solutions:
            raise BadInput(f"{family.name} has no reference solutions.")
        calls.append(f"    {collector.add(family.solutions[level - 1])}(bot)")
    entry = "main"
    while entry in collector.parts:  # a solution can have that name too
        entry += "_"
    main = "\n".join([f"def {entry}(bot):", *calls])
    return Program("\n\n\n".join([*collector.parts.values(), main]) + "\n")


class _Collector:
    """Gathers functions and constants into one file. Two of one name get different names."""

    def __init__(self, renamed: Mapping[str, str]) -> None:
        self.parts: dict[str, str] = {}
        self._renamed = renamed
        self._names: dict[tuple[str, int], str] = {}

    def add(self, value: Any, name: str = "") -> str:
        """Write a value's definition, after all that it uses, and return its name there."""
        if callable(value) and not getattr(value, "__name__", "").isidentifier():
            raise BadInput(f"a solution can use only functions made by def, not {value!r:.60}.")
        name = value.__name__ if isinstance(value, FunctionType) else name
        if (name, id(value)) in self._names:
            return self._names[name, id(value)]
        key = name, id(value)
        while name in self._names.values():
            name += "_"
        self._names[key] = name
        if isinstance(value, FunctionType):
            self.parts[name] = self._function(value, name)
        elif isinstance(value, ModuleType):
            self.parts[name] = f"import {value.__name__} as {name}"
        elif callable(value):
            self.parts[name] = f"from {value.__module__} import {value.__name__} as {name}"
        else:
            try:
                self.parts[name] = self._in_new_names(ast.parse(f"{name} = {value!r}"))
            except SyntaxError:
                raise BadInput(f"a solution uses {name}, which is no plain constant.") from None
        return name

    def _function(self, function: Callable[..., object], name: str) -> str:
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(function))).body
        assert isinstance(tree, ast.FunctionDef)
        tree.name, tree = name, _WithoutAnnotations().visit(tree)
        local = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
        for node in names:
            if node.id in function.__globals__ and node.id not in local:
                node.id = self.add(function.__globals__[node.id], node.id)
        return self._in_new_names(tree)

    def _in_new_names(self, tree: ast.AST) -> str:
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = self._renamed.get(node.value, node.value)
        return ast.unparse(tree)


class _WithoutAnnotations(ast.NodeTransformer):
    """The types that they name do not exist in the sandbox."""

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.copy_location(ast.Assign([node.target], node.value), node)
