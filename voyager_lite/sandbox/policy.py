"""Compiles a program under RestrictedPython's policy, extended to ordinary Python and fuel use.

Any syntax that neither RestrictedPython nor this file explicitly allows is refused.
"""

import __future__

import ast
import functools
from types import CodeType
from typing import Any, NoReturn

from RestrictedPython import RestrictingNodeTransformer

from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.sandbox.guards import SPECIAL_METHODS, is_reserved, is_unguarded, may_read


@functools.lru_cache(maxsize=1024)
def compile_program(source: str, filename: str) -> tuple[CodeType, str]:
    """The code, and the name of its entry. Raises `SyntaxError`."""
    tree = parse(source, filename)
    entry = entry_of(tree).name
    try:
        tree = ast.fix_missing_locations(_Policy().visit(tree))
        # Annotations stay unevaluated, so that they can name types that a program cannot import.
        return compile(tree, filename, "exec", __future__.annotations.compiler_flag), entry
    except RecursionError:
        raise SyntaxError("the program is nested too deeply") from None


def _hook(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(args), [])


class _Policy(RestrictingNodeTransformer):
    #: The name of the class being visited, less its leading underscores.
    owner = ""

    def error(self, node: Any, info: str) -> NoReturn:
        raise SyntaxError(info, (None, getattr(node, "lineno", None), None, None))

    def check_name(
        self, node: ast.AST, name: str | None, allow_magic_methods: bool = False
    ) -> None:
        if name and is_reserved(name) and not (allow_magic_methods and name in SPECIAL_METHODS):
            self.error(node, f"the name {name} is reserved")

    def allow(self, node: ast.AST) -> ast.AST:
        return self.node_contents_visit(node)

    # RestrictedPython guards these operations to protect sensitive data in containers. Programs
    # here get no such containers, so the operations are allowed.
    visit_AugAssign = visit_Subscript = visit_Call = visit_With = allow
    visit_Module = visit_AnnAssign = visit_Nonlocal = allow
    visit_Match = visit_match_case = visit_MatchSingleton = allow
    visit_MatchSequence = visit_MatchOr = allow

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        match node.targets:
            case [ast.Name("__slots__" | "__all__")]:  # a program runs the same without them
                return ast.copy_location(ast.Pass(), node)
        return self.allow(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        if node.id != "__name__" or not isinstance(node.ctx, ast.Load):
            self.check_name(node, node.id)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        reading = isinstance(node.ctx, ast.Load)
        if not may_read(node.attr) or (not reading and is_reserved(node.attr)):
            self.error(node, f"the attribute {node.attr} is not available")
        self.allow(node)
        if reading and is_unguarded(node.attr):
            return node
        if reading:
            # Python mangles `__private` names in a class, but not in strings, so mangle it here.
            private = self.owner and node.attr.startswith("__") and not node.attr.endswith("__")
            name = f"_{self.owner}{node.attr}" if private else node.attr
            return ast.copy_location(_hook("_getattr_", node.value, ast.Constant(name)), node)
        node.value = _hook("_write_", node.value)
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        self.check_name(node, node.name)
        if any(keyword.arg != "total" for keyword in node.keywords):  # TypedDict takes `total`
            self.error(node, "a class cannot take keywords, such as metaclass")
        outer, self.owner = self.owner, node.name.lstrip("_")
        self.allow(node)
        self.owner = outer
        return node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST:
        if node.module == "__future__":
            return ast.copy_location(ast.Pass(), node)
        return self.check_import_names(node)

    # Match patterns bind names and read attributes where no runtime guard can be inserted, so they
    # are checked at compile time.

    def visit_MatchAs(self, node: ast.MatchAs | ast.MatchStar) -> ast.AST:
        self.check_name(node, node.name)
        return self.allow(node)

    visit_MatchStar = visit_MatchAs

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        self.check_pattern(node, [node.value], [])
        return node

    def visit_MatchMapping(self, node: ast.MatchMapping) -> ast.AST:
        self.check_name(node, node.rest)
        self.check_pattern(node, node.keys, [])
        node.patterns = [self.visit(pattern) for pattern in node.patterns]
        return node

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.AST:
        self.check_pattern(node, [node.cls], node.kwd_attrs)
        node.patterns = [self.visit(pattern) for pattern in node.patterns]
        node.kwd_patterns = [self.visit(pattern) for pattern in node.kwd_patterns]
        return node

    def check_pattern(self, node: ast.AST, values: list[ast.expr], attributes: list[str]) -> None:
        parts = [part for value in values for part in ast.walk(value)]
        for name in (part.id for part in parts if isinstance(part, ast.Name)):
            self.check_name(node, name)
        for name in attributes + [part.attr for part in parts if isinstance(part, ast.Attribute)]:
            if not is_unguarded(name):
                self.error(node, f"the attribute {name} is not available in a pattern")

    # Everything that can repeat costs fuel: loops, comprehensions, functions and lambdas.

    def charge(self, node: ast.While | ast.For | ast.FunctionDef) -> ast.AST:
        self.allow(node)
        documented = isinstance(node, ast.FunctionDef) and ast.get_docstring(node) is not None
        node.body.insert(int(documented), ast.Expr(_hook("_step_")))
        return node

    visit_For = visit_While = charge

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.check_name(node, node.name, allow_magic_methods=True)
        self.check_function_argument_names(node)
        return self.charge(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.allow(node)
        node.ifs.insert(0, _hook("_step_"))
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.check_function_argument_names(node)
        self.allow(node)
        node.body = ast.BoolOp(ast.And(), [_hook("_step_"), node.body])
        return node
