"""`mcp`."""

from typer import Typer, echo

from voyager_lite.cli import options

app = Typer()


@app.command()
def mcp(
    run: options.NewRun = None,
    seed: options.Seed = None,
    rules: options.Rules = None,
    hints: options.Hints = None,
    bot: options.Bot = None,
    library: options.Libraries = None,
) -> None:
    """Serve a world to an MCP client, over stdin and stdout.

    Repeating the command with the same --run resumes it.
    """
    from voyager_lite.extras import require

    require("mcp", "mcp", "this command")
    from voyager_lite.api import new_folder
    from voyager_lite.mcp.server import serve
    from voyager_lite.session import session

    folder = run or new_folder()
    settings = options.given(seed=seed, rules=rules, hints=hints, bot=bot, library=library)
    with session(folder, "mcp", **settings) as opened:
        echo(f"Recording in {folder}.", err=True)
        serve(opened)
