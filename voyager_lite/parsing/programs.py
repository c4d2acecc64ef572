"""Parsing a program and finding its entry function, for the sandbox and the skill library."""

import ast
import warnings

MAX_SOURCE = 100_000


def parse(source: str, filename: str = "<program>") -> ast.Module:
    """Parse a program. Any problem with the text raises `SyntaxError`."""
    if len(source) > MAX_SOURCE:
        raise SyntaxError(f"a program may have at most {MAX_SOURCE:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, filename)
    except (RecursionError, MemoryError):
        raise SyntaxError("the program is nested too deeply") from None
    except ValueError as error:
        raise SyntaxError(str(error)) from None


def bot_functions(tree: ast.Module) -> list[ast.FunctionDef]:
    """The top-level functions whose first parameter is `bot`."""
    return [
        node
        for node in tree.body
        if isinstance(node, ast.FunctionDef)
        and [first.arg for first in (node.args.posonlyargs + node.args.args)[:1]] == ["bot"]
    ]


def entry_of(tree: ast.Module) -> ast.FunctionDef:
    """The function that running the program calls."""
    functions = bot_functions(tree)
    if not functions:
        raise SyntaxError("a program needs a top-level function whose first parameter is `bot`")
    return functions[-1]
