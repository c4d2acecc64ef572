"""`view`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer, echo

from voyager_lite.cli import options
from voyager_lite.errors import BadInput

if TYPE_CHECKING:
    from voyager_lite.viewer.server import Server

app = Typer()

Port = Annotated[int, Option(metavar="N", show_default=False, help="[default: any free one]")]
Browser = Annotated[bool, Option(help="Open the page in a browser.")]


@app.command()
def view(
    folder: options.RunFolder,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write one .html page or a .gif, and end.")
    ] = None,
    first: Annotated[
        int | None, Option(metavar="N", help="The iteration at which a GIF starts.  [default: 1]")
    ] = None,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Watch a run in the browser, live or finished."""
    kind = export.suffix.lower() if export else ""
    if export and kind not in (".html", ".htm", ".gif"):
        raise BadInput(f"{export} must end in .html or .gif")
    if first is not None and kind != ".gif":
        raise BadInput(
            f"--first is for --export FILE.gif. A page holds the whole run: add #{first}/attempt "
            "to its address to open it there"
        )
    from voyager_lite.viewer import gif, html
    from voyager_lite.viewer.documents import Documents
    from voyager_lite.viewer.server import Server

    if export is None:
        serve(Server(Documents(folder), port), browser)
    elif kind == ".gif":
        _write(export, gif.animation(folder, 1 if first is None else first))
    else:
        _write(export, html.export(folder).encode())


def serve(server: "Server", browser: bool) -> None:
    """Announce a server, and run it until Ctrl-C, which is how it is meant to end."""
    import webbrowser
    from threading import Thread

    with suppress(KeyboardInterrupt):
        echo(server.url)
        echo(f"Showing {server.documents.folder}. Press Ctrl-C to stop.", err=True)
        if browser:  # some browsers do not return until they are closed
            Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.run()


def _write(file: Path, content: bytes) -> None:
    try:
        file.write_bytes(content)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from None
    echo(f"Wrote {file} ({len(content) / 1e6:.2f} MB).")
