"""Libraries that are git repositories."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from voyager_lite.errors import BadInput

SCHEMES = ("https", "http", "git", "ssh", "file")


@contextmanager
def fetched(source: str) -> Iterator[Path]:
    """A folder as it is; for a git URL, a temporary clone of its default branch."""
    scheme, is_url, _ = source.partition("://")
    if not (is_url or source.startswith("git@")):
        yield Path(source)
        return
    if is_url and scheme not in SCHEMES:
        raise BadInput(f"a library's URL starts with one of {', '.join(SCHEMES)}, not {scheme}")
    from dulwich import porcelain  # slow to import

    with tempfile.TemporaryDirectory(prefix="voyager-lite-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "library")
        try:
            if scheme.startswith("http") and "@" in urlsplit(source).netloc:
                raise BadInput("a library's URL is stored in the run, so it may hold no password")
            depth = None if scheme == "file" else 1
            porcelain.clone(source, folder, depth=depth, errstream=io.BytesIO()).close()
        except BadInput:
            raise
        except Exception as error:  # dulwich's errors, and its transports', share no base class
            raise BadInput(f"cannot clone {source}: {error or type(error).__name__}") from None
        try:
            yield folder
        except BadInput as error:
            raise BadInput(str(error).replace(str(folder), source)) from None
