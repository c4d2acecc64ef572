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
    first: Annotated[int, Option(metavar="N", help="The iteration at which a GIF starts.")] = 1,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Watch a run in the browser, live or finished."""
    from voyager_lite.viewer.documents import Documents
    from voyager_lite.viewer.server import Server

    if export:
        _export(folder, export, first)
    else:
        serve(Server(Documents(folder), port), browser)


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


def _export(folder: Path, file: Path, first: int) -> None:
    from voyager_lite.viewer import gif, html

    if file.suffix.lower() not in (".html", ".htm", ".gif"):
        raise BadInput(f"{file} must end in .html or .gif")
    animated = file.suffix.lower() == ".gif"
    content = gif.animation(folder, first) if animated else html.export(folder).encode()
    try:
        file.write_bytes(content)
    except OSError as error:
        raise BadInput(f"cannot write {file}: {error.strerror}") from None
    echo(f"Wrote {file} ({len(content) / 1e6:.2f} MB).")
