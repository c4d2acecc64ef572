"""A run as an animation: the world on the left, and each attempt's text beside it."""

import io
import textwrap
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from voyager_lite.errors import BadInput
from voyager_lite.store import Entry, Journal
from voyager_lite.viewer.attempts import marked_lines
from voyager_lite.viewer.documents import Documents, first_rules
from voyager_lite.world.art import Screen
from voyager_lite.world.art.painter import HUD_ROWS

#: Iterations shown, and the most frames for each.
SCENES, FRAMES = 24, 5
_FRAME_MS, _PASSED_MS, _FAILED_MS = 180, 1000, 2200
_TILE, _TEXT_WIDTH, _LEAST_HEIGHT, _MARGIN, _LINE = 28, 540, 364, 18, 17
_PAPER, _INK, _MUTED, _GOOD, _BAD = "#1e212b", "#e8e9ee", "#9da3b5", "#63d08f", "#ff8b7e"
_COLOURS, _LONGEST_LINE = 128, 84
_CUT = "cut"
_MARKS = {" ": _INK, _CUT: _MUTED, "+": _GOOD, "-": _BAD}
_font = cache(ImageFont.load_default)


def animation(folder: Path, first: int = 1) -> bytes:
    """A GIF of `SCENES` iterations from `first` on."""
    documents = Documents(folder)
    with Journal(folder) as journal:
        if journal.settings().challenges:
            raise BadInput(
                f"a GIF shows the open world, and {folder} was played in the rooms of challenges. "
                "Export it as .html, which replays them"
            )
        if not 1 <= first <= journal.status().iterations:
            raise BadInput(f"{folder} has no iteration {first} to animate")
        frames, durations = zip(*_frames(documents, journal, first), strict=True)
    buffer = io.BytesIO()
    frames[0].save(
        buffer, "GIF", save_all=True, append_images=frames[1:], duration=list(durations), loop=0
    )
    return buffer.getvalue()


def is_animation(content: bytes) -> bool:
    """Whether a file is one of our GIFs, judging by its frame timing and background colour."""
    try:
        with Image.open(io.BytesIO(content), formats=["GIF"]) as gif:
            edge = gif.convert("RGB").crop((gif.width - _TEXT_WIDTH, 0, gif.width, 1))
            timed = gif.info.get("duration") in (_FRAME_MS, _PASSED_MS, _FAILED_MS)
    except (OSError, Image.DecompressionBombError):
        return False
    # Reducing a frame to few colours can shift each of them a little.
    return timed and bool(np.abs(np.asarray(edge, int) - ImageColor.getrgb(_PAPER)).max() < 8)


def excerpt(lines: list[tuple[str, str]], room: int) -> list[tuple[str, str]]:
    """As many marked lines as there is room for, from the last function on. Each cut is marked."""
    if len(lines) <= room:
        return lines
    start = max((n for n, (_, line) in enumerate(lines) if line.startswith("def ")), default=0)
    shown = [(_CUT, f"... lines above: {start}"), *lines[start:]] if start else lines
    if len(shown) <= room:
        return shown
    return [*shown[: room - 1], (_CUT, f"... lines below: {len(shown) - room + 1}")]


def _frames(
    documents: Documents, journal: Journal, first: int
) -> Iterator[tuple[Image.Image, int]]:
    coder, rules = journal.status().coder, first_rules(journal)
    screen = Screen(rules, (rules.book.world.view[1] + HUD_ROWS) * _TILE)
    height, width, _ = screen.shape
    page = Image.new("RGB", (width + _TEXT_WIDTH, max(height, _LEAST_HEIGHT)), _PAPER)
    for entry in journal.entries(first, first + SCENES - 1):
        iteration = entry.attempt.iteration
        world = documents.world(journal, iteration - 1)
        actions = np.array(journal.actions(iteration, iteration), int)
        earlier = journal.entries(iteration - (entry.attempt.round > 1), iteration)[0]
        parts = np.array_split(actions, max(1, min(FRAMES, len(actions))))
        for number, part in enumerate(parts, 1):
            world.replay(part)
            ended = number == len(parts)
            heading = f"Iteration {iteration}  ·  items: {len(world.held())}  ·  coder: {coder}"
            page.paste(Image.fromarray(screen.draw(world)))
            page.paste(_text_panel(heading, earlier, entry, ended, page.height), (width, 0))
            pause = _PASSED_MS if entry.attempt.verdict.passed else _FAILED_MS
            yield page.quantize(_COLOURS, Image.Quantize.FASTOCTREE), pause if ended else _FRAME_MS


def _text_panel(
    heading: str, earlier: Entry, entry: Entry, ended: bool, height: int
) -> Image.Image:
    image, attempt = Image.new("RGB", (_TEXT_WIDTH, height), _PAPER), entry.attempt
    draw = ImageDraw.Draw(image)

    def write(y: int, text: str, colour: str, size: int = 13, x: int = _MARGIN) -> None:
        draw.text((x, y), " ".join(text[:200].split()), colour, _font(size))

    write(12, heading, _MUTED)
    write(31, str(attempt.task.goal).replace("_", " "), _INK, 22)
    lines = [(mark, line) for mark, line in marked_lines(earlier.attempt, attempt) if line]
    for number, (mark, line) in enumerate(excerpt(lines, (height - 130) // _LINE)):
        y, depth = 68 + number * _LINE, len(line) - len(line.lstrip())
        write(y, "" if mark == _CUT else mark, _MARKS[mark], x=6)
        colour = _MUTED if '"""' in line else _MARKS[mark]
        write(y, textwrap.shorten(line, _LONGEST_LINE - depth), colour, x=_MARGIN + 5 * depth)
    if ended:
        kept = ", ".join(ruling.skill for ruling in entry.rulings if ruling.kept)
        failure, colour = attempt.outcome.failure, _GOOD if attempt.verdict.passed else _BAD
        verdict = f"Failed. {failure.message if failure else attempt.verdict.critique}"
        if attempt.verdict.passed:
            verdict = f"Passed. {kept and f'Into the library: {kept}'}"
        for number, line in enumerate(textwrap.wrap(verdict, 70, max_lines=2)):
            write(height - 50 + 20 * number, line, colour, 15)
    return image
