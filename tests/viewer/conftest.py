"""The real commands, each in a process of its own, and a real browser."""

import multiprocessing
import os
import shutil
import signal

import pytest
from playwright.sync_api import expect, sync_playwright

import voyager_lite as vl
from tests import glade
from tests.viewer import command

PATIENCE_MS = 30_000


@pytest.fixture(scope="session")
def finished(tmp_path_factory, glade_rules):
    """The glade's course of six iterations."""
    folder = tmp_path_factory.mktemp("viewer") / "glade"
    return vl.learn(folder, rules=glade_rules, **glade.roles()).folder


class Servers:
    """Call it with the arguments of `view` or `play`, and it returns the printed address."""

    def __init__(self, home):
        self.environment = {"XDG_CONFIG_HOME": str(home / "config"), "HOME": str(home)}
        self.processes = []

    def __call__(self, *arguments, browser=False):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload([command.__name__])
        arguments = [*map(str, arguments), "--browser" if browser else "--no-browser"]
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=command.run, args=(arguments, self.environment, theirs))
        process.start()
        theirs.close()
        self.processes.append(process)
        with ours, open(ours.fileno(), closefd=False) as printed:
            url = printed.readline().strip()
        assert url, "the command ended without an address"
        return url

    def stop(self, how=signal.SIGTERM):
        while self.processes:
            process = self.processes.pop()
            if process.is_alive():
                os.kill(process.pid, how)
            process.join()


@pytest.fixture
def serve(tmp_path):
    servers = Servers(tmp_path)
    yield servers
    servers.stop()


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        give_up = pytest.fail if os.environ.get("CI", "").lower() in ("true", "1") else pytest.skip
        give_up("chromium is not on the PATH")
    return program


# Playwright keeps an event loop running, which must end before other tests start their own.
@pytest.fixture(scope="module")
def context(chromium):
    """One window for all the tests of a file, since opening one takes longer than most tests."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        context = browser.new_context(viewport={"width": 1366, "height": 768})
        context.set_default_timeout(PATIENCE_MS)
        context.new_page()  # which keeps the window open
        yield context


@pytest.fixture
def page(context, serve):
    """A page that must throw no error, and ask nothing of any other machine."""
    page, faults = context.new_page(), []

    def on_message(message):
        # The browser logs each request that is refused, or that finds the server stopped.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    page.on("console", on_message)
    page.on("pageerror", faults.append)
    local = ("http://127.0.0.1:", "file:", "data:")
    page.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
    yield page
    for tab in context.pages[1:]:
        tab.close()
    assert faults == []
