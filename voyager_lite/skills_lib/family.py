"""Families: near-duplicate skills, stored as one function with a `kind` parameter and a table.

Each member's code can be reconstructed from its family, so it is still callable by its own name. A
merge is kept only if the reconstruction matches the original code exactly, so the family needs no
rehearsal and loses no goal.
"""

import ast
import builtins
import keyword
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, pairwise, takewhile

from voyager_lite.parsing.names import words
from voyager_lite.parsing.programs import parse
from voyager_lite.records import Origin, Program
from voyager_lite.skills_lib.skill import Skill, make_skill

TABLE, KIND = "KINDS", "kind"
#: The smallest family. Fewer skills than this are easier to read separately.
SMALLEST = 3
#: A larger table is split, which keeps a family far below the limit on a program's size.
LARGEST = 60
_BUILTINS = frozenset(dir(builtins))

#: A template, and the values that fill its holes.
_Cut = tuple[tuple[str, ...], tuple[str, ...]]


def families(skills: Iterable[Skill], taken: Container[str]) -> Iterator[Skill]:
    """Group skills into families: first by verb and kind of item, then by verb alone."""
    left = {skill.name: (skill, cut[0]) for skill in skills if (cut := _cut(skill))}
    names: set[str] = set()
    for same_kind in (True, False):
        groups: defaultdict[object, list[Skill]] = defaultdict(list)
        for name, (skill, shape) in sorted(left.items()):
            groups[shape, words(name)[0], words(name)[-1] if same_kind else ""].append(skill)
        for group in groups.values():
            for start in range(0, len(group) - SMALLEST + 1, LARGEST):
                part = group[start : start + LARGEST]
                name = next(n for n in _names_for(part) if n not in taken and n not in names)
                if family := merge(name, part):
                    names.add(name)
                    for member in part:
                        del left[member.name]
                    yield family


def merge(name: str, members: Sequence[Skill]) -> Skill | None:
    """Merge skills with the same code structure into one; None if the merge would not be exact."""
    cuts = [cut for cut in map(_cut, members) if cut]
    if len(cuts) != len(members) or len({shape for shape, _ in cuts}) != 1:
        return None
    (signature, *pieces), first = cuts[0][0], members[0]
    kinds = [_quoted(kind) for kind in _kinds(members)]
    variables = {tuple(kinds): KIND}
    used = set(re.findall(r"\w+", " ".join(m.source for m in members).replace('"', "_"))) | {name}
    body = pieces[0]
    for column, piece in zip(zip(*(row for _, row in cuts), strict=True), pieces[1:], strict=True):
        if len(set(column)) > 1 and column not in variables:
            variables[column] = _variable_for(column, body, used | {*variables.values()})
        body += variables.get(column, column[0]) + piece
    (_, *columns), (_, *unpacked) = variables, variables.values()
    comma = "," if len(columns) == 1 else ""
    rows = (
        f"    {kind}: ({', '.join(row)}{comma}),\n"
        for kind, *row in zip(kinds, *columns, strict=True)
    )
    summary = f"{words(first.name)[0].capitalize()} any one of: {', '.join(_kinds(members))}."
    table = f"{TABLE} = {{\n{''.join(rows)}}}\n\n\n" if columns else ""
    look_up = f"    {', '.join(unpacked)}{comma} = {TABLE}[{KIND}]\n" if columns else ""
    source = (
        table
        + f"def {name}({signature}, {KIND}={kinds[0]}):\n"
        + f'    """As {first.name} does, and for others of its kind."""\n'
        + look_up
        + body
    )
    origin = Origin("consolidation", max(member.origin.iteration for member in members))
    try:
        program = Program(source, first.arguments)
        family = replace(
            make_skill(program, first.goal, origin, layer=first.layer, inventory=first.inventory),
            description=summary,
            calls=tuple(sorted({callee for member in members for callee in member.calls})),
            members=tuple(replace(member, source="") for member in members),
        )
        pairs = zip(members_of(family), members, strict=True)
        exact = all(a.source == b.source or _code(a) == _code(b) for a, b in pairs)
    except SyntaxError:
        return None
    return family if exact else None


def members_of(family: Skill) -> list[Skill]:
    """Reconstruct each member's code. Raises `SyntaxError` if the family's source is malformed."""
    source, kinds = family.source.encode(), _kinds(family.members)
    rows: dict[object, dict[str, str]] = {kind: {} for kind in kinds}
    match parse(family.source).body:
        case [
            ast.Assign(value=ast.Dict(keys, values)),
            ast.FunctionDef(body=[_, ast.Assign([ast.Tuple(names)]) as opening, _, *_]) as entry,
        ]:
            rows, text = {}, _Text(source)
            for key, row in zip(keys, values, strict=True):
                cells = zip(names, getattr(row, "elts", ()), strict=False)
                rows[getattr(key, "value", None)] = {text.of(n): text.of(c) for n, c in cells}
            last: ast.stmt = opening
        case [ast.FunctionDef(body=[last, _, *_]) as entry]:
            text = _Text(source)
        case _:
            raise SyntaxError("a family is one table and one function")
    if rows.keys() != set(kinds) or not entry.args.defaults:
        raise SyntaxError(f"a family has a `{KIND}` parameter, and one row for each member")
    entry.args.args.pop(), entry.args.defaults.pop()
    variables = {KIND, *rows[kinds[0]]}
    holes = [n for n in _after(last, entry) if isinstance(n, ast.Name) and n.id in variables]
    pieces, fillers = text.cut(last.end_lineno or 0, holes)
    found, signature = [], ast.unparse(entry.args)
    for member, kind in zip(family.members, kinds, strict=True):
        filled = rows[kind] | {KIND: _quoted(kind)}
        body = "".join(
            piece + filled.get(filler, "")
            for piece, filler in zip(pieces, [*fillers, ""], strict=True)
        )
        docstring = member.description.replace("\\", "\\\\").replace('"', '\\"')
        head = f'def {member.name}({signature}):\n    """{docstring}"""\n'
        found.append(replace(member, source=head + body))
    return found


class _Text:
    """Source text, indexed as in the syntax tree: by line, and by byte offset within the line."""

    def __init__(self, source: bytes) -> None:
        self._source, self._starts = source, [0]
        for line in source.splitlines(keepends=True):
            self._starts.append(self._starts[-1] + len(line))

    def _span(self, node: ast.expr) -> tuple[int, int]:
        end = self._starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
        return self._starts[node.lineno - 1] + node.col_offset, end

    def of(self, node: ast.expr) -> str:
        return self._source[slice(*self._span(node))].decode()

    def cut(self, after_line: int, holes: Iterable[ast.expr]) -> tuple[list[str], list[str]]:
        """Split the text after a line. Returns the text between `holes`, and their own text."""
        spans = sorted(map(self._span, holes))
        edges = [self._starts[after_line], *(edge for span in spans for edge in span), None]
        parts = [self._source[a:b].decode() for a, b in pairwise(edges)]
        return parts[::2], parts[1::2]


def _after(last: ast.stmt, entry: ast.FunctionDef) -> Iterator[ast.AST]:
    """Every node of the statements in `entry` that come after `last`."""
    return (node for s in entry.body[entry.body.index(last) + 1 :] for node in ast.walk(s))


def _cut(skill: Skill) -> _Cut | None:
    return _cut_source(skill.source, skill.mentions)


@lru_cache(maxsize=4096)  # each consolidation merges the whole library again
def _cut_source(source: str, mentions: tuple[str, ...]) -> _Cut | None:
    """Split a single-function skill into a template and the values that fill the template's holes.

    The template is the signature and the text between the holes. Holes are constants, lists of
    constants and names of called skills. Returns None if the skill cannot be merged.
    """
    match parse(source).body:
        case [ast.FunctionDef(body=[first, _, *_], decorator_list=[]) as entry]:
            nodes = list(_after(first, entry))
        case _:
            return None
    # In a `match` pattern or an f-string, replacing a constant by a variable changes the meaning.
    unfit = any(isinstance(node, ast.Match | ast.JoinedStr) for node in nodes)
    shadows = {getattr(node, field, "") for node in ast.walk(entry) for field in ("id", "arg")}
    if unfit or shadows & {KIND, TABLE} or ast.get_docstring(entry) is None:
        return None
    lists = [
        node
        for node in nodes
        if isinstance(node, ast.List)
        and node.elts
        and all(isinstance(each, ast.Constant) for each in node.elts)
    ]
    inside = {each for node in lists for each in node.elts}
    callees = set(mentions) - _BUILTINS
    holes: list[ast.expr] = [*lists]
    holes += [node for node in nodes if isinstance(node, ast.Constant) and node not in inside]
    holes += [node for node in nodes if isinstance(node, ast.Name) and node.id in callees]
    pieces, fillers = _Text(source.encode()).cut(first.end_lineno or 0, holes)
    return (ast.unparse(entry.args), *pieces), tuple(fillers)


def _code(skill: Skill) -> str:
    """A skill's syntax tree as text, for comparisons that ignore formatting and the docstring."""
    tree = parse(skill.source)
    for entry in tree.body:
        del getattr(entry, "body", [None])[0]
    return ast.dump(tree)


def _kinds(members: Sequence[Skill]) -> list[str]:
    """Each member's `kind` value: its goal's target if unique, or else the skill's name."""
    names = [member.goal.name for member in members]
    plain = len(set(names)) == len(names) and all(map(str.isidentifier, names))
    return names if plain else [member.name for member in members]


def _quoted(name: str) -> str:
    return f'"{name}"'


def _shared(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The words of the common prefix of `names`, and the words of their common suffix."""

    def common(rows: Iterable[Iterable[str]]) -> list[str]:
        places = takewhile(lambda place: len(set(place)) == 1, zip(*rows, strict=False))
        return [place[0] for place in places]

    split = [words(name) for name in names]
    return common(split), common(row[::-1] for row in split)[::-1]


def _names_for(members: Sequence[Skill]) -> Iterator[str]:
    start, end = _shared(member.name for member in members)
    verb, _, rest = members[0].name.partition("_")
    if end:
        yield "_".join((*start, "any", *end))
    yield f"{verb}_like_{rest}"
    yield from (f"{verb}_like_{rest}_{number}" for number in count(2))


def _variable_for(column: Sequence[str], before: str, used: Container[str]) -> str:
    """A name that says what a column holds, given the code before its first use."""
    start, end = _shared(value.strip("\"'") for value in column)
    if keyword_argument := re.search(r"(\w+)=$", before):
        return _unused(f"its_{keyword_argument[1]}", used)
    if column[0].isidentifier():
        stem = "_".join((*(start[:1] or ["get"]), *(end or ["item"])))
    elif any(value[0] == "[" for value in column):
        stem = "choices"
    elif column[0][0] in "\"'":
        stem = "_".join(end) or "item"
    else:
        stem = "number"
    return _unused(stem if stem.isidentifier() and not keyword.iskeyword(stem) else "value", used)


def _unused(stem: str, used: Container[str]) -> str:
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if name not in used)
