"""`play`."""

from typing import Annotated
from urllib.parse import quote

from typer import Option, Typer

from voyager_lite.cli import options, view
from voyager_lite.errors import BadInput

app = Typer()


@app.command()
def play(
    run: options.NewRun = None,
    challenge: Annotated[
        str | None,
        Option(metavar="NAME|FILE.py", help="Open this challenge. Its rules default to survival."),
    ] = None,
    level: Annotated[
        int | None, Option(metavar="N", help="The challenge's level.  [default: 1]")
    ] = None,
    seed: options.Seed = None,
    rules: options.Rules = None,
    bot: options.Bot = None,
    hints: options.Hints = None,
    library: options.Libraries = None,
    port: view.Port = 0,
    browser: view.Browser = True,
) -> None:
    """Play in the browser, by hand or by program.

    Play can be saved as skills. Repeating the command with the same --run resumes it. Ctrl-C stops
    the server.
    """
    if level is not None and challenge is None:
        raise BadInput("--level needs --challenge")
    from voyager_lite.session import session
    from voyager_lite.store import database
    from voyager_lite.viewer.documents import Documents
    from voyager_lite.viewer.play.controller import Controller
    from voyager_lite.world import load_rules
    from voyager_lite.world.challenges.catalogue import read_challenge
    from voyager_lite.world.challenges.drawing import draw_rooms

    folder, rooms = options.run_folder(run), None
    if challenge is not None:
        if not database.is_run(folder):
            rules = rules or "survival"
        # A mistake is found here, before it could leave a run behind.
        book = load_rules(rules or "survival").book
        rooms = read_challenge(challenge, 1 if level is None else level, book)
        draw_rooms(book, rooms, seed or 0)
    settings = options.given(seed=seed, rules=rules, bot=bot, hints=hints, library=library)
    with session(folder, "person", **settings) as opened:
        controller, place = Controller(opened, bot or "basic"), ""
        if rooms:
            place = "#play/" + quote(controller.challenges.offer(rooms, opened.world.seed), ":/")
        with controller.challenges.sandbox:
            view.serve(
                Documents(folder, playable=True), port, browser, controller.handle_command, place
            )
        if opened.in_step:
            controller.game.commit()
