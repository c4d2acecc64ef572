"""A stream: the list of challenges that a run is set, one to a line."""

from importlib.resources import files
from pathlib import Path

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.parsing.files import read_text
from voyager_lite.parsing.streams import stream_lines
from voyager_lite.world.challenges.catalogue import Challenge, read_challenge
from voyager_lite.world.rules.schema import Rulebook

STREAMS = ("mixed", "distinct")
MOST_CHALLENGES, _MOST_CHARACTERS = 2000, 500_000
_LAYOUT = "A stream has one challenge to a line, and # starts a title or a comment."


def stream_text(name_or_path: str) -> str:
    """The text of a built-in stream, or of a file."""
    if name := names.match(name_or_path, STREAMS):
        return files(__package__).joinpath(f"{name}.txt").read_text(encoding="utf-8")
    if not Path(name_or_path).is_file():
        raise BadInput(f"the challenges {name_or_path} are not {', '.join(STREAMS)} or a file.")
    return read_text(Path(name_or_path), _MOST_CHARACTERS)


def read_stream(text: str, source: str, book: Rulebook) -> dict[str, Challenge]:
    """The challenges, under names that say nothing of what is in them."""
    listed = stream_lines(text)
    if not 0 < len(listed) <= MOST_CHALLENGES:
        raise BadInput(f"{source} must list 1 to {MOST_CHALLENGES:,} challenges, one to a line.")
    stream = {}
    for name, (number, line) in listed.items():
        try:
            if ".py" in line.lower():
                raise BadInput("a stream takes built-in families only.")
            stream[name] = read_challenge(line, book=book)
        except BadInput as error:
            raise BadInput(f"{source}, line {number}: {error} {_LAYOUT}") from None
    return stream
