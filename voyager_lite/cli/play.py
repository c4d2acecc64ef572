"""`play`."""

from typer import Typer

from voyager_lite.cli import options, view

app = Typer()


@app.command()
def play(
    run: options.NewRun = None,
    seed: options.Seed = None,
    rules: options.Rules = None,
    hints: options.Hints = None,
    library: options.Libraries = None,
    port: view.Port = 0,
    browser: view.Browser = True,
) -> None:
    """Play in the browser, by hand or by program, and save play as skills.

    Repeating the command with the same --run goes on where you stopped.
    """
    from voyager_lite.session import session
    from voyager_lite.viewer.desk import Desk
    from voyager_lite.viewer.documents import Documents

    folder = options.run_folder(run)
    settings = options.given(seed=seed, rules=rules, hints=hints, library=library)
    with session(folder, "person", **settings) as opened:
        desk = Desk(opened)
        view.serve(Documents(folder, playable=True), port, browser, desk.obey)
        if opened.in_step:
            desk.close_stretch()
