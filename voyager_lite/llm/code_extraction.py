"""Finding the program in a reply, however the model has wrapped it."""

import ast
import re
import textwrap

from voyager_lite.llm.replies import Unusable, in_json, said
from voyager_lite.parsing.programs import parse
from voyager_lite.store import Reply

_FENCED = re.compile(
    r"""
    (?: ^[ \t]*+ (?:```++|~~~++) [^`\n]*+       # a fence that starts a line, with any title,
      | (?<!`) ```++ [\w+-]*+ [ \t]*+           # or that ends one
    ) \n (?P<code>.*?)
    (?: (?= ^[ \t]*+ ```++ \w )                 # It ends where the next block opens,
      | (?P<closed> ^[ \t]*+ (?:```++|~~~++)    # at a fence that starts a line
                  | (?<!`) ```++ [ \t]*+ $ )    # or ends one,
      | \Z                                      # or with the reply.
    )""",
    re.S | re.M | re.X,
)
_STARTS_CODE = re.compile(r"(def|class) \w+|import \w+|from \w+ import |@\w|#|\w+(: .+)? = ")
_DEFINED = re.compile(r"^(?:async )?def (\w+)", re.M)
_ENTRY = re.compile(r"\bdef \w+\(\s*bot\b")


def program_in(reply: Reply, name: str = "main") -> str:
    """The source of the program, which may still have errors. Raises `Unusable`.

    Small models write bare statements. Those become the body of a function called `name`.
    """
    text = said(reply)
    source = _source(text) or _source("\n".join(in_json(text, "(?:code|program)")))
    fences = list(_FENCED.finditer(text))
    whole = source and fences and fences[-1]["closed"] and fences[-1].end() < len(text)
    if reply.cut_off and not whole:
        raise Unusable("the reply was cut off; write a shorter program, with less prose")
    if source:
        return source
    bare = [code for code in _fenced(text) if "bot." in code and not _DEFINED.search(code)]
    if not bare:
        raise Unusable("the reply held no function whose first parameter is `bot`")
    return f"def {name}(bot):\n{textwrap.indent(bare[-1], '    ')}\n"


def _source(text: str) -> str:
    """Join the code blocks of a reply into a program; "" if none defines an entry function."""
    for blocks in (_fenced(text), _unfenced(_FENCED.sub("\n.\n", textwrap.dedent(text)))):
        source = "\n\n\n".join(_wanted(blocks))
        if _ENTRY.search(source):
            return source.strip() + "\n"
    return ""


def _fenced(text: str) -> list[str]:
    return [textwrap.dedent(fence["code"]).strip("\n") for fence in _FENCED.finditer(text)]


def _unfenced(text: str) -> list[str]:
    """The runs of lines that look like code."""
    blocks: list[list[str]] = [[]]
    for line in text.split("\n"):
        if _STARTS_CODE.match(line) or (blocks[-1] and line[:1] in " \t)]}"):
            blocks[-1].append(line)
        elif blocks[-1]:
            blocks.append([])
    return ["\n".join(lines).strip("\n") for lines in blocks if lines]


def _wanted(blocks: list[str]) -> list[str]:
    """The blocks that define functions, and any blocks of imports and constants before them.

    Other blocks, such as a quoted line, an example call or a broken first draft, are dropped.
    """
    kept: list[str] = []
    later: set[str] = set()
    for code in reversed(blocks):
        defined = set(_DEFINED.findall(code))
        try:
            body = parse(code).body
        except SyntaxError:
            kept += [code] if defined - later else []
        else:
            if defined:
                kept.append(_without_example(code, body))
            elif later and _STARTS_CODE.match(code) and not any(map(_uses_bot, body)):
                kept.append(code)
        later |= defined
    return kept[::-1]


def _without_example(code: str, body: list[ast.stmt]) -> str:
    """Remove the example call, such as `main(bot)`, with which models often end a program."""
    end = None
    for node in reversed(body):
        if isinstance(node, ast.FunctionDef):
            break
        end = node.lineno - 1 if _uses_bot(node) else end
    return "\n".join(code.split("\n")[:end]).strip("\n")


def _uses_bot(node: ast.stmt) -> bool:
    """Whether a top-level statement uses `bot`, which exists only inside functions."""
    names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    return not isinstance(node, ast.FunctionDef | ast.ClassDef) and "bot" in names
