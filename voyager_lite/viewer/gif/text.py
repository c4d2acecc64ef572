"""The right half of a frame: what is being tried, its code, and how it ended."""

import textwrap
from dataclasses import dataclass
from functools import cache

from PIL import Image, ImageDraw, ImageFont

WIDTH = 540
PAPER, _INK, _MUTED, _GOOD, _BAD = "#1e212b", "#e8e9ee", "#9da3b5", "#63d08f", "#ff8b7e"
_GOLD, _HIGHLIGHT = "#f0c053", "#55492f"
_MARGIN, _LINE, _LONGEST_LINE = 18, 17, 84
#: Marks of lines, besides the "+", "-" and " " of a changed program.
RUNNING, _CUT = "running", "cut"
_COLOURS = {" ": _INK, RUNNING: _INK, _CUT: _MUTED, "+": _GOOD, "-": _BAD}
_font = cache(ImageFont.load_default)

Lines = list[tuple[str, str]]


@dataclass(frozen=True)
class Caption:
    heading: str
    title: str
    lines: Lines
    #: Below the code: what is going on or, once `passed` is known, how it ended.
    note: str = ""
    passed: bool | None = None


def excerpt(lines: Lines, room: int) -> Lines:
    """As many lines as there is room for, from the last function on. Each cut is marked.

    A running line is always among them.
    """
    if len(lines) <= room:
        return lines
    start = max((n for n, (_, line) in enumerate(lines) if line.startswith("def ")), default=0)
    running = next((n for n, (mark, _) in enumerate(lines) if mark == RUNNING), None)
    if running is not None:
        start = min(running - running % (room - 2), len(lines) - room + 1)
    shown = [(_CUT, f"... lines above: {start}"), *lines[start:]] if start else lines
    if len(shown) <= room:
        return shown
    return [*shown[: room - 1], (_CUT, f"... lines below: {len(shown) - room + 1}")]


def _wrapped(line: str) -> list[str]:
    """A long line of code goes on in up to two more, and a long docstring is cut."""
    depth = min(len(line) - len(line.lstrip()), _LONGEST_LINE // 2)
    indent = " " * depth
    most = 1 if '"""' in line else 3
    return textwrap.wrap(
        line.strip(),
        _LONGEST_LINE,
        initial_indent=indent,
        subsequent_indent=indent + " " * 8,
        max_lines=most,
    )


def draw_caption(caption: Caption, height: int) -> Image.Image:
    image = Image.new("RGB", (WIDTH, height), PAPER)
    draw = ImageDraw.Draw(image)

    def write(y: int, text: str, colour: str, size: int = 13, x: int = _MARGIN) -> None:
        draw.text((x, y), " ".join(text[:200].split()), colour, _font(size))

    write(12, caption.heading, _MUTED)
    write(31, textwrap.shorten(caption.title, 50, placeholder=" ..."), _INK, 22)
    lines = [(mark, part) for mark, line in caption.lines for part in _wrapped(line)]
    for number, (mark, line) in enumerate(excerpt(lines, (height - 124) // _LINE)):
        y, depth = 68 + number * _LINE, len(line) - len(line.lstrip())
        if mark == RUNNING:
            draw.rectangle((_MARGIN - 6, y, WIDTH - _MARGIN, y + _LINE - 1), _HIGHLIGHT)
        elif mark != _CUT:
            write(y, mark, _COLOURS[mark], x=6)
        colour = _MUTED if '"""' in line else _COLOURS[mark]
        write(y, line, colour, x=_MARGIN + 5 * depth)
    colour = {None: _GOLD, True: _GOOD, False: _BAD}[caption.passed]
    for number, line in enumerate(textwrap.wrap(caption.note, 70, max_lines=2)):
        write(height - 50 + 20 * number, line, colour, 15)
    return image
