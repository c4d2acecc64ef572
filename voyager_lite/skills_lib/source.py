"""Static analysis of a program's source."""

import ast
import symtable
from collections.abc import Container, Iterator
from functools import lru_cache

from voyager_lite.parsing.programs import bot_functions, entry_of, parse


def find_entry(source: str) -> ast.FunctionDef | None:
    """The last top-level function whose first parameter is `bot`, if the source parses."""
    try:
        return entry_of(parse(source))
    except SyntaxError:
        return None


def optional_parameters(source: str) -> list[tuple[str, ast.expr]]:
    """The name and default of each optional parameter of the entry function, from last to first."""
    if (entry := find_entry(source)) is None:
        return []
    pairs = zip(entry.args.args[::-1], entry.args.defaults[::-1], strict=False)
    return [(parameter.arg, default) for parameter, default in pairs]


@lru_cache(maxsize=1024)
def global_names(source: str) -> tuple[frozenset[str], frozenset[str]]:
    """The global names that the source reads, and those that its top level defines."""

    def reads(scope: symtable.SymbolTable) -> Iterator[str]:
        yield from (
            s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()
        )
        for inner in scope.get_children():
            yield from reads(inner)

    try:
        top = symtable.symtable(source, "<program>", "exec")
    except (RecursionError, MemoryError, ValueError):
        raise SyntaxError("the program cannot be read") from None
    defined = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    return frozenset(reads(top)), frozenset(defined)


def with_entry_renamed(source: str, name: str) -> str:
    """The source, with another name for its entry function. Raises `SyntaxError`."""
    tree = parse(source)
    entry, lines = entry_of(tree), source.encode().splitlines(keepends=True)
    old = entry.name.encode()
    uses = [node for node in ast.walk(tree) if isinstance(node, ast.Name) and node.id == entry.name]
    places = [(node.lineno - 1, node.col_offset) for node in uses]
    places.append((entry.lineno - 1, entry.col_offset + len("def")))
    for row, column in sorted(places, reverse=True):
        lines[row] = lines[row][:column] + lines[row][column:].replace(old, name.encode(), 1)
    return b"".join(lines).decode()


def split_redefined(source: str, skills: Container[str]) -> tuple[str, dict[str, str]]:
    """Take out the functions, other than the entry, that redefine one of `skills`.

    Returns the rest of the program, and name -> source for each function taken out. Every part
    keeps the helpers, constants and imports that it uses. Raises `SyntaxError`.
    """
    tree = parse(source)
    entry = entry_of(tree)
    taken = {f.name: f for f in bot_functions(tree) if f.name in skills and f.name != entry.name}
    if not taken:
        return source, {}
    texts = _statement_texts(source, tree)
    names = {node: global_names(text) for node, text in texts.items()}
    shared = [node for node in texts if getattr(node, "name", None) not in taken]

    def file_for(function: ast.FunctionDef) -> str:
        wanted = set(names[function][0])
        kept: set[ast.stmt] = {function}
        while more := [n for n in shared if n not in kept and _builds(n, *names[n], wanted)]:
            kept.update(more)
            wanted.update(*(names[node][0] for node in more))
        # The function must come last, since the last function that takes `bot` is the entry.
        helpers = [texts[node] for node in shared if node in kept and node is not function]
        return "\n\n\n".join([*helpers, texts[function]]) + "\n"

    return file_for(entry), {name: file_for(function) for name, function in taken.items()}


def _builds(
    node: ast.stmt, reads: frozenset[str], defines: frozenset[str], wanted: set[str]
) -> bool:
    """Whether a statement defines a wanted name, or fills one in, as `TABLE[key] = 1` does."""
    return bool(
        wanted & (reads if isinstance(node, ast.Assign | ast.Expr) and not defines else defines)
    )


def _statement_texts(source: str, tree: ast.Module) -> dict[ast.stmt, str]:
    """Each top-level statement as it was written, with its decorators."""
    return {
        node: "".join(f"@{ast.unparse(d)}\n" for d in getattr(node, "decorator_list", ()))
        + (ast.get_source_segment(source, node) or "")
        for node in tree.body
    }
