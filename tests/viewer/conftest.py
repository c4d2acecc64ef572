"""The real commands, each in a process of its own, and a real browser."""

import shutil
import subprocess
import sys

import pytest

import voyager_lite as vl
from tests import glade


@pytest.fixture(scope="session")
def finished(tmp_path_factory, glade_rules):
    """The glade's course of six iterations."""
    folder = tmp_path_factory.mktemp("viewer") / "glade"
    return vl.learn(folder, rules=glade_rules, **glade.roles()).folder


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Start `view` or `play`, and return its address. `serve.stop()` ends it as Ctrl-C would."""
    processes = []
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))

    def serve(*arguments):
        command = [sys.executable, "-m", "voyager_lite", *map(str, arguments), "--no-browser"]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return processes[-1].stdout.readline().strip()

    def stop():
        while processes:
            with processes.pop() as process:
                process.terminate()

    serve.stop = stop
    yield serve
    stop()


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on the PATH")
    api.expect.set_options(timeout=60_000)
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, serve):
    """A page that must log no error, and ask nothing of any other machine."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 900}), []
    page.set_default_timeout(60_000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    local = ("http://127.0.0.1:", "file:", "data:")
    page.on("request", lambda asked: asked.url.startswith(local) or faults.append(asked.url))
    yield page
    page.close()
    assert faults == []
