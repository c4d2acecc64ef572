"""`view`."""

import signal
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer, echo, get_app_dir

from voyager_lite.cli import options
from voyager_lite.errors import BadInput

if TYPE_CHECKING:
    from voyager_lite.viewer.documents import Documents
    from voyager_lite.viewer.server import CommandHandler

app = Typer()

Port = Annotated[
    int,
    Option(metavar="N", show_default=False, help="The local port.  [default: fixed for each run]"),
]
Browser = Annotated[bool, Option(help="Open the page in a browser.")]


@app.command()
def view(
    folder: options.RunFolder,
    beside: Annotated[
        Path | None, Argument(metavar="[OTHER]", help="A second run, to show side by side.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write a .html page or a .gif instead of serving.")
    ] = None,
    first: Annotated[
        int | None, Option(metavar="N", help="The iteration at which a GIF starts.  [default: 1]")
    ] = None,
    force: options.Force = False,
    port: Port = 0,
    browser: Browser = True,
) -> None:
    """Watch a run in the browser, live or finished. Ctrl-C stops the server."""
    kind = export.suffix.lower() if export else ""
    if export and kind not in (".html", ".htm", ".gif"):
        raise BadInput(f"{export} must end in .html or .gif")
    if first is not None and kind != ".gif":
        raise BadInput(
            f"--first is for --export FILE.gif. A page holds the whole run: add #{first}/attempt "
            "to its address to open it there"
        )
    if beside and kind == ".gif":
        raise BadInput("a GIF shows one run. Export two runs side by side as .html")
    from voyager_lite.store import outputs
    from voyager_lite.viewer import gif, html
    from voyager_lite.viewer.documents import Documents

    if export is None:
        serve(Documents(folder, beside=beside), port, browser)
        return
    is_ours = gif.is_animation if kind == ".gif" else html.is_export
    outputs.check_file(export, is_ours, force)
    if kind == ".gif":
        content = gif.animation(folder, 1 if first is None else first)
    else:
        content = html.export(folder, beside).encode(errors="replace")
    outputs.write_file(export, content, is_ours, force)
    echo(f"Wrote {export} ({len(content) / 1e6:.2f} MB).")


def serve(
    documents: "Documents",
    port: int,
    browser: bool,
    handle_command: "CommandHandler | None" = None,
    place: str = "",
) -> None:
    """Print the page's address, and serve it until Ctrl-C or until the terminal is closed.

    `place` is added to the address, to open the page there.
    """
    import webbrowser
    from threading import Thread

    from voyager_lite.viewer.address import Address, redirect_to
    from voyager_lite.viewer.server import Server

    server = Server(documents, Address(_key(), documents.folder), port, handle_command)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and `nohup` has asked for it to be ignored.
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: server.stop())
    echo(server.url + place)
    echo(f"Showing {documents.folder} at that address. Press Ctrl-C to stop.", err=True)
    with ExitStack() as stack:
        if browser:  # some browsers do not return until they are closed
            opener = stack.enter_context(redirect_to(server.url + place))
            Thread(target=webbrowser.open, args=(opener,), daemon=True).start()
        server.run()


def _key() -> bytes:
    import secrets

    from voyager_lite.viewer.address import KEY_BYTES, user_key

    home = Path(get_app_dir("voyager-lite"))
    try:
        return user_key(home)
    except OSError as error:
        echo(f"Cannot write to {home} ({error.strerror}), so this address is temporary.", err=True)
        return secrets.token_bytes(KEY_BYTES)
