"""Every snippet of the manual is run, page by page, and every link is followed.

A block that starts with `# FILE` is saved as that file, for the page's commands to use. So that CI
stays short, commands that would take minutes are given a smaller size, the model is a scripted one
on loopback, and a server stops as soon as it is up.
"""

import re
import shlex
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.benchmark.conftest import write_suite
from tests.cli.test_commands import cli  # noqa: F401
from tests.llm.conftest import no_keys, server  # noqa: F401
from tests.standin import SCRIPT
from voyager_lite.viewer.server import Server

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
#: What is added to a command that starts so. The first that fits is used.
SMALLER = {
    r"learn (?!.*--(iterations|config))": "--iterations 3",
    r"experiment": "--seeds 1 --workers 1",
    r"tune": "--proposals 1 --seeds 1 --workers 1",
    r"bench .*--quick": "--suite tiny.toml --workers 1",
    r"bench .*--seeds": "--workers 1",
    r"(view|play) (?!.*--export)": "--no-browser",
}


def tokens(page):
    return MarkdownIt().parse(page.read_text(encoding="utf-8"))


def snippets(page):
    """The tutorial has a test of its own, and `.ci/` runs the README's two set-up commands."""
    blocks = [(each.info, each.content) for each in tokens(page) if each.type == "fence"]
    blocks = [(kind, text) for kind, text in blocks if kind != "text" and "-m venv" not in text]
    return [] if page.name == "tutorial.md" else blocks


@pytest.fixture
def run_command(cli, server, monkeypatch):  # noqa: F811
    for folder in ("curriculum", "experiments", "skills_lib"):
        Path(folder).symlink_to(ROOT / folder)
    suite = write_suite(Path("tiny.toml"), ["maze:1"], ticks=50_000)
    suite.write_text(suite.read_text() + '[dev]\nfirst_seed = 0\nchallenges = ["maze:1"]\n')
    server.script = SCRIPT
    monkeypatch.setenv("OPENAI_API_BASE", f"{server.url}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setattr(Server, "run", Server.server_close)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run_command(line):
        program, *arguments = shlex.split(line, comments=True)
        typed = " ".join(arguments) + " "
        smaller = next((more for start, more in SMALLER.items() if re.match(start, typed)), "")
        status, _, error = cli(*arguments, *smaller.split())
        assert (program, status) == ("voyager-lite", 0), f"{line}\n{error}"

    return run_command


@pytest.mark.parametrize("page", list(filter(snippets, PAGES)), ids=lambda page: page.name)
def test_the_snippets_of_a_page_run(page, run_command):
    names, files, later = {}, set(), ""
    for kind, text in snippets(page):
        if file := re.match(r"(?:---\n)?# (\S+\.\w+)\n", text):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(text, encoding="utf-8")
            files.add(Path(file[1]).parts[0])
        elif "stable_baselines3" in text and not find_spec("stable_baselines3"):
            compile(text, page.name, "exec")  # PyTorch is too large to be a tool of the tests
        elif kind == "python":
            exec(text, names)
        else:
            assert kind == "sh", f"nothing runs this:\n{text}"
            for line in text.splitlines():
                run_command(line)
        later += text.partition("\n")[2] if file else text
    assert {file for file in files if file not in later} == set(), "no snippet uses these files"


def anchors(page):
    headings = (b.children for a, b in pairwise(tokens(page)) if a.type == "heading_open")
    titles = ("".join(part.content for part in heading) for heading in headings)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    children = (child for token in tokens(page) for child in token.children or ())
    links = {child.attrs.get("href") or child.attrs.get("src") for child in children} - {None}

    def is_broken(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return not target.exists() or bool(anchor and anchor not in anchors(target))

    assert [link for link in links if "://" not in link and is_broken(link)] == []
