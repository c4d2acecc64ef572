"""No code or prompt outside the rulebooks may know what is in them."""

import re
from pathlib import Path

import voyager_lite
from voyager_lite.world.rules.chain import builtin_names
from voyager_lite.world.rules.load import read_rulebook

PACKAGE = Path(voyager_lite.__file__).parent
#: Words that no program could have a use for but as the names of things in a rulebook.
TELLTALE = {"pickaxe", "ingot", "planks", "cobblestone", "furnace", "diamond", "zombie", "sapling"}


def test_no_role_names_a_thing_from_a_rulebook():
    books = [read_rulebook(name) for name in builtin_names()]
    names = {n for book in books for n in (*book.item_names(), *book.blocks) if "_" in n} | TELLTALE
    packages = ("agent", "curriculum", "learner", "llm", "memory", "world/engine", "world/bot")
    files = [path for package in packages for path in (PACKAGE / package).rglob("*.*")]
    sources = {
        path: path.read_text(encoding="utf-8") for path in files if "__pycache__" not in path.parts
    }
    assert len(sources) > 40
    for path, source in sources.items():
        assert not names.intersection(re.findall(r"[a-z_]+", source.lower())), path
