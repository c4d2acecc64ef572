"""Libraries that are git repositories."""

import io
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from voyager_lite.errors import BadInput

SCHEMES = ("https", "http", "git", "ssh", "file")
#: The timeout for an unresponsive server. By default dulwich waits forever.
SILENCE_SECONDS = 60


def is_remote(source: str) -> bool:
    return "://" in source or source.startswith("git@")


@contextmanager
def fetched(source: str) -> Iterator[Path]:
    """Yield a local folder unchanged or, for a git URL, a temporary clone of its default branch."""
    scheme, is_url, _ = source.partition("://")
    if not is_remote(source):
        yield Path(source)
        return
    if is_url and scheme not in SCHEMES:
        raise BadInput(f"a library's URL starts with one of {', '.join(SCHEMES)}, not {scheme}")
    with tempfile.TemporaryDirectory(prefix="voyager-lite-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "library")
        try:
            _clone(source, folder)
        except BadInput:
            raise
        except Exception as error:  # dulwich's errors, and its transports', share no base class
            raise BadInput(f"cannot clone {source}: {str(error) or type(error).__name__}") from None
        try:
            yield folder
        except BadInput as error:
            raise BadInput(str(error).replace(str(folder), source)) from None


def _clone(url: str, folder: Path) -> None:
    from urllib.request import url2pathname  # both are slow to import

    from dulwich import config, porcelain

    parts = urlsplit(url)
    if parts.password or (parts.username and parts.scheme.startswith("http")):
        raise BadInput("a library's URL is stored in the run, so it may hold no password")
    # dulwich reads the HTTP timeout only from git's configuration. The user's value wins over ours.
    ours = config.ConfigFile()
    ours.set("http", "timeout", str(SILENCE_SECONDS))
    settings = config.StackedConfig([*config.StackedConfig.default_backends(), ours])
    # dulwich does not decode percent escapes, such as %20, in a file:// URL.
    source, depth = (url2pathname(parts.path), None) if parts.scheme == "file" else (url, 1)
    options: dict[str, Any] = {"depth": depth, "config": settings, "timeout": SILENCE_SECONDS}
    porcelain.clone(source, folder, errstream=io.BytesIO(), **options).close()
