"""A run as an animation: the world on the left, and the program that is running beside it."""

import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

from voyager_lite.errors import BadInput
from voyager_lite.store import Journal
from voyager_lite.viewer.gif import text
from voyager_lite.viewer.gif.scenes import DURATIONS, Scenes, Shot

#: An animation ends after this many iterations, or with the iteration that reaches so many frames.
MOST_ITERATIONS, MOST_FRAMES = 24, 400
#: A scene's palette has so many colours, which are chosen from about so many of its frames.
_COLOURS, _SAMPLES = 255, 25


def animation(folder: Path, first: int = 1) -> bytes:
    """A GIF of the iterations from `first` on."""
    with Journal(folder) as journal:
        if not 1 <= first <= journal.status().iterations:
            raise BadInput(f"{folder} has no iteration {first} to animate")
    return encode(shots_of(folder, range(first, first + MOST_ITERATIONS)))


def shots_of(folder: Path, iterations: Iterable[int]) -> list[Shot]:
    shots: list[Shot] = []
    with Journal(folder) as journal:
        scenes = Scenes(journal)
        for entry in (entry for each in iterations for entry in journal.entries(each, each)):
            for scene in scenes.of(entry):
                shots += _in_one_palette(scene)
            if len(shots) >= MOST_FRAMES:
                break
    return shots


def encode(shots: Sequence[Shot]) -> bytes:
    (first, *rest), durations = zip(*shots, strict=True)
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=list(durations), loop=0)
    return buffer.getvalue()


def _in_one_palette(scene: Sequence[Shot]) -> Iterator[Shot]:
    """With a shared palette, what does not move stays the same, and is stored only once."""
    samples = [*scene[:: len(scene) // _SAMPLES + 1], scene[-1]]
    montage = Image.fromarray(np.vstack([np.asarray(shot.image) for shot in samples]))
    palette = montage.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    for image, milliseconds in scene:
        yield Shot(image.quantize(palette=palette, dither=Image.Dither.NONE), milliseconds)


def is_animation(content: bytes) -> bool:
    """Whether a file is one of our GIFs, judging by its frame timing and background colour."""
    try:
        with Image.open(io.BytesIO(content), formats=["GIF"]) as gif:
            edge = gif.convert("RGB").crop((gif.width - text.WIDTH, 0, gif.width, 1))
            timed = gif.info.get("duration") in DURATIONS
    except (OSError, Image.DecompressionBombError):
        return False
    # Reducing a frame to few colours can shift each of them a little.
    return timed and bool(np.abs(np.asarray(edge, int) - ImageColor.getrgb(text.PAPER)).max() < 8)
