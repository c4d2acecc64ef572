"""The lines of a stream of challenges. Reading them needs no world."""

#: A run's own copy of its stream.
STREAM = "challenges.txt"


def stream_lines(text: str) -> dict[str, tuple[int, str]]:
    """Each line with its number, under a name that says nothing of it. "#" starts a comment."""
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    listed = ((number, line) for number, line in enumerate(lines, 1) if line)
    return {f"challenge_{index}": each for index, each in enumerate(listed, 1)}
