"""Reading what a model wrote: a program, or labelled lines."""

import ast
import re
import textwrap
from contextlib import suppress

from voyager_lite.programs import MAX_SOURCE, bot_functions, parse
from voyager_lite.store import Reply

_TAG = r"(?:think|thinking|thought|reasoning)"
_FENCED = re.compile(r"(?:```|~~~)[ \t]*[\w+-]*[ \t]*\n(.*?)(?:```|~~~|\Z)", re.S)
_STARTS_CODE = re.compile(r"(def|class) \w+|import \w+|from \w+ import |@\w|#|\w+(: .+)? = ")


class Unusable(Exception):
    """A reply holds nothing to act on. The message goes back to the model."""


def said(reply: Reply) -> str:
    """The reply without its thinking. Raises `Unusable` if that leaves nothing."""
    # Some chat templates open the tag themselves, so that the reply only closes it.
    text = re.split(rf"</{_TAG}>", reply.text.replace("\r\n", "\n"), flags=re.I)[-1]
    text = re.split(rf"<{_TAG}>", text, flags=re.I)[0].removeprefix("\ufeff")
    if text.strip():
        return text[:MAX_SOURCE]
    if reply.cut_off:
        raise Unusable("the reply was cut off before any answer; think less")
    raise Unusable("the reply was all thinking" if reply.text.strip() else "the reply was empty")


def labelled(text: str, label: str) -> list[str]:
    """The rest of each line that starts with "label:", whatever its case and Markdown."""
    lines = re.findall(rf"^[ \t*#>_`\d.-]{{0,9}}{label}[ \d*_`]{{0,6}}:(.*)", text, re.I | re.M)
    return [told for line in lines if (told := line.strip(" \t*`\"'"))]


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}..."


def program_in(reply: Reply, name: str = "main") -> str:
    """The source of the program, which may still have errors. Raises `Unusable`.

    Small models write bare statements. Those become the body of a function called `name`.
    """
    text = said(reply)
    fenced = [textwrap.dedent(code) for code in _FENCED.findall(text)]
    blocks = [code for code in fenced if "def " in code or _STARTS_CODE.match(code.lstrip())]
    if reply.cut_off and (not blocks or text.count("```") % 2):
        raise Unusable("the reply was cut off; write a shorter program, with less prose")
    blocks = blocks or _unfenced(textwrap.dedent(text))
    # A block that only quotes a line or shows a call must not spoil those that define something.
    source = "\n\n\n".join(
        _definitions(code) for code in blocks if "def " in code or _is_preamble(code)
    )
    if re.search(r"def \w+\(\s*bot\b", source):
        return source.strip() + "\n"
    bare = [code.strip("\n") for code in fenced if "bot." in code and "def " not in code]
    if not bare or reply.cut_off:
        raise Unusable("the reply held no function whose first parameter is `bot`")
    return f"def {name}(bot):\n{textwrap.indent(bare[-1], '    ')}\n"


def _unfenced(text: str) -> list[str]:
    """The runs of lines that look like code."""
    blocks: list[list[str]] = [[]]
    for line in text.splitlines():
        if _STARTS_CODE.match(line) or (blocks[-1] and line[:1] in " \t)]}"):
            blocks[-1].append(line)
        elif blocks[-1]:
            blocks.append([])
    return ["\n".join(lines) for lines in blocks if lines]


def _is_preamble(code: str) -> bool:
    """Whether a block can stand at the top of a program, as imports and constants can."""
    try:
        return not any(map(_uses_bot, parse(code).body))
    except SyntaxError:
        return False


def _uses_bot(node: ast.stmt) -> bool:
    """Whether a top-level statement uses `bot`, which exists only inside functions."""
    names = (part.id for part in ast.walk(node) if isinstance(part, ast.Name))
    return isinstance(node, ast.Expr | ast.Assign) and "bot" in names


def _definitions(code: str) -> str:
    """Without the call of its own entry that models like to end on."""
    with suppress(SyntaxError):
        tree = parse(code)
        if bot_functions(tree) and _uses_bot(last := tree.body[-1]):
            code = "\n".join(code.split("\n")[: last.lineno - 1])
    return code.strip("\n")
