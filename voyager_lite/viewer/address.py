"""The address of a run's page: a port and a token that stay the same from one start to the next.

Both are derived from the run's path and a secret key that only this user can read. So nothing is
stored in the run, and a copy of the run, or the same run served by another user, gets a different
address.
"""

import hmac
import html
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

KEY_BYTES = 32
#: Below the ports that systems give to outgoing connections, so these are seldom taken.
_PORTS = range(20_000, 32_768)
_PORTS_TO_TRY = 20


def user_key(home: Path) -> bytes:
    """Read or create the secret key in `home`. A damaged or non-private key is replaced."""
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = home / "page.key"
    with FileLock(home / "page.key.lock"):
        if not (file.exists() and file.stat().st_size == KEY_BYTES and _is_private(file)):
            with tempfile.NamedTemporaryFile(dir=home, delete=False) as draft:  # mode 0o600
                draft.write(secrets.token_bytes(KEY_BYTES))
            Path(draft.name).replace(file)
        return file.read_bytes()


def _is_private(file: Path) -> bool:
    # Windows has no such mode bits. There, the user's profile folder is private.
    return os.name == "nt" or not file.stat().st_mode & 0o077


@dataclass(frozen=True)
class Address:
    key: bytes
    folder: Path

    def ports(self) -> list[int]:
        """The run's preferred port, followed by fallbacks in case that port is taken."""
        digests = (self._digest(f"port {n}") for n in range(_PORTS_TO_TRY))
        return [_PORTS[int(digest, 16) % len(_PORTS)] for digest in digests]

    def token(self, port: int) -> str:
        """The access token for a port. A token that leaks to one port is useless on any other."""
        return self._digest(f"token {port}")[:32]

    def _digest(self, purpose: str) -> str:
        message = purpose.encode() + b"\0" + os.fsencode(self.folder.resolve())
        return hmac.new(self.key, message, "sha256").hexdigest()


@contextmanager
def redirect_to(url: str) -> Iterator[str]:
    """Yield the URL of a private file that redirects to `url`.

    The browser is started with this URL, because any user of the machine can read the browser's
    command line, and `url` contains the token.
    """
    with tempfile.TemporaryDirectory(prefix="voyager-lite-") as private:  # mode 0o700
        file = Path(private, "open.html")
        file.write_text(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">', "utf-8")
        yield file.as_uri()
