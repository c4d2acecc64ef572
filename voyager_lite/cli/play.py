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

    Giving the same --run again goes on where you stopped.
    """
    from voyager_lite.session import session
    from voyager_lite.viewer.documents import Documents
    from voyager_lite.viewer.play.controller import Controller

    folder = options.run_folder(run)
    settings = options.given(seed=seed, rules=rules, hints=hints, library=library)
    with session(folder, "person", **settings) as opened:
        controller = Controller(opened)
        view.serve(Documents(folder, playable=True), port, browser, controller.obey)
        if opened.in_step:
            controller.game.commit()
