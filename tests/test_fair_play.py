"""No code or prompt outside the rulebooks and the challenges may know what is in them."""

import ast
import re
from functools import cache
from pathlib import Path

import pytest

import voyager_lite
from voyager_lite.world.rules.chain import builtin_names
from voyager_lite.world.rules.load import read_rulebook

PACKAGE = Path(voyager_lite.__file__).parent
EXEMPT = ("world/rules/builtin/", "world/challenges/")
#: Words that no program could have a use for but as the names of things in a rulebook.
TELLTALE = {"pickaxe", "ingot", "planks", "cobblestone", "furnace", "diamond", "zombie", "sapling"}
#: Names of things that code also needs as plain words.
PLAIN = {"book", "clock", "key", "lead", "map", "path", "string"}
#: By path: names that are there for another reason than to know the world.
ALLOWED = {
    "viewer/": "table tree",  # HTML, and the tech tree
    "world/art/": "boulder bowl crossing hopper ingot key_stand plant shield",  # names of pictures
    "world/rules/growing.py": "ingot",  # it invents names for a larger rulebook
}


@cache
def names():
    books = map(read_rulebook, builtin_names())
    return {n for book in books for n in (*book.item_names(), *book.blocks, *book.creatures)} - {""}


def known_in(text, is_python):
    """A name of one word may be plain English, so it counts only in a string of names alone."""
    unmistakable = {name for name in names() if "_" in name} | TELLTALE
    found = unmistakable.intersection(re.findall(r"[a-z_]+", text.lower()))
    if is_python:
        nodes = ast.walk(ast.parse(text))
        strings = [n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is str]
    else:
        strings = re.findall(r"""["']([\w ,]+)["']""", text)
    for words in (re.findall(r"\w+", string) for string in strings):
        if names().issuperset(words):
            found.update(words)
    return found - PLAIN


def test_no_file_names_a_thing_from_a_rulebook():
    files = {path.relative_to(PACKAGE).as_posix(): path for path in PACKAGE.rglob("*.*")}
    found = {
        name: known_in(path.read_text(encoding="utf-8"), path.suffix == ".py")
        - {n for path, ns in ALLOWED.items() if name.startswith(path) for n in ns.split()}
        for name, path in files.items()
        if not name.startswith(EXEMPT) and "__pycache__" not in name
    }
    assert len(found) > 200
    assert {name: known for name, known in found.items() if known} == {}


@pytest.mark.parametrize(
    "planted",
    [
        'ORDER = ["wood", "stick", "table", "stone", "iron"]',
        'ORDER = "wood stick table".split()',
        'BEST = "iron_pickaxe"',
        'PART = "repeater"',
    ],
)
def test_a_planted_name_is_found(planted):
    assert known_in(planted, is_python=True)
