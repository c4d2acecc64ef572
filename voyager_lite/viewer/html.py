"""The page as one HTML text. An export embeds its documents, and the served page fetches them."""

import base64
import gzip
import hashlib
import html
import secrets
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import jinja2

from voyager_lite.store.codec import compact
from voyager_lite.viewer.documents import Documents

_PAGE = Path(__file__).parent / "page"


def page(folder: Path, documents: dict[str, str] | None = None, playable: bool = False) -> str:
    # The modules import one another by bare name, and an import map says where each is. Those in
    # subfolders, which include the editor, are for `play` alone.
    files = sorted(_PAGE.rglob("*.js") if playable else _PAGE.glob("*.js"))
    names = (path.relative_to(_PAGE).with_suffix("").as_posix() for path in files)
    modules = dict(zip(names, map(_as_address, files), strict=True))
    template = jinja2.Template((_PAGE / "index.html").read_text(encoding="utf-8"), autoescape=True)
    return template.render(
        title=folder.resolve().name,
        style=(_PAGE / "style.css").read_text(encoding="utf-8"),
        modules=modules,
        documents=documents,
        nonce=secrets.token_hex(16),
    )


def _as_address(module: Path) -> str:
    source = module.read_bytes() + f"\n//# sourceURL={module.name}".encode()
    return "data:text/javascript;base64," + base64.b64encode(source).decode()


def export(folder: Path, beside: Path | None = None) -> str:
    """A page that needs no server. `beside` is a second run to compare with."""
    documents = Documents(folder, beside=beside).everything()
    text = page(folder, {name: _packed(document) for name, document in documents})
    return text + _checksum(text.encode(errors="replace"))


def is_export(content: bytes) -> bool:
    """Whether a file is an unedited export. One from 0.2.0 has no checksum, so edits go unseen."""
    if b'<meta name="generator" content="Voyager Lite">' in content:
        text, end, checksum = content.rpartition(b"</html>")
        return checksum == _checksum(text + end).encode()
    marks = (" · Voyager Lite</title>", '<script id="documents" type="application/json">{"')
    return all(mark.encode() in content for mark in marks)


def _checksum(content: bytes) -> str:
    return f"\n<!-- sha256 {hashlib.sha256(content).hexdigest()} -->\n"


def _packed(document: object) -> str:
    return base64.b64encode(gzip.compress(compact(document).encode(), 6, mtime=0)).decode()


def framed(folder: Path, beside: Path | None = None) -> str:
    """An export in a frame, for a notebook."""
    size = "width: 100%; height: 720px; border: 0"
    return f'<iframe style="{size}" srcdoc="{html.escape(export(folder, beside))}"></iframe>'


@dataclass(frozen=True)
class SideBySide:
    """Two run folders, which a notebook displays as `voyager-lite view DIR OTHER` does."""

    folder: str | PathLike[str]
    beside: str | PathLike[str]

    def _repr_html_(self) -> str:
        return framed(Path(self.folder), Path(self.beside))
