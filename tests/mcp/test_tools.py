"""The official client, talking to the real command over stdio."""

import asyncio
import sys

import pytest

import voyager_lite as vl
from tests import glade

mcp = pytest.importorskip("mcp")

CHOP = '''def chop(bot, count=1):
    """Fell oak trees."""
    while bot.lacks("oak_log", count):
        if bot.explore("oak_log"):
            bot.mine("oak_log")
'''
PICKAXE = """def pickaxe(bot):
    bot.craft("oak_planks", 12)
    bot.craft("stick", 2)
    bot.craft("crafting_table")
    bot.place("crafting_table")
    bot.craft("wooden_pickaxe")
"""


def talk(conversation, *options, **client_options):
    arguments = ["-m", "voyager_lite", "mcp", *map(str, options)]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments)

    async def connect():
        async with mcp.Client(server, **client_options) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                return result.is_error, result.content[0].text

            await conversation(client, call)

    asyncio.run(connect())


def test_a_client_learns_a_skill_and_crafts_a_pickaxe(tmp_path):
    async def conversation(client, call):
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["observe", "run_program", "search_skills", "submit_skill"]
        assert "bot.craft(item, count=1)" in client.instructions
        assert "pickaxe" not in (await call("observe"))[1]

        failed, text = await call("submit_skill", source=CHOP, goal="get 1 oak log")
        assert not failed and "chop is kept" in text
        tool = (await client.list_tools()).tools[-1]
        assert tool.name == "skill_chop"
        assert tool.input_schema["properties"]["count"]["type"] == "integer"
        assert (await call("search_skills", query="fell a tree"))[1] == CHOP
        assert not (await call("skill_chop", count=3))[0]
        assert "craft oak_planks" in (await call("observe"))[1]
        failed, text = await call("run_program", source=PICKAXE)
        assert not failed and "1 wooden_pickaxe" in text

    talk(conversation, "--run", tmp_path / "run", "--seed", 1)
    with vl.Journal(tmp_path / "run") as journal:
        status = journal.status()
    assert (status.coder, status.milestones["wooden_tool"]) == ("mcp", 3)


def test_bad_calls_get_clear_errors_and_an_older_client_hears_of_new_tools(tmp_path, glade_rules):
    heard = []

    async def listen(message):
        heard.append(getattr(message, "method", ""))

    async def conversation(client, call):
        for tool, given, cause in [
            ("run_progam", {}, "Did you mean run_program?"),
            ("run_program", {}, "source: Field required"),
            ("run_program", {"source": "def f(bot:"}, "line 1"),
            ("run_program", {"source": "import os\ndef f(bot): pass"}, "os"),
            ("run_program", {"source": glade.HASTY_PICK}, "it needs 1 stone"),
            ("observe", {"far": True}, "far: Extra inputs"),
            ("submit_skill", {"source": glade.CHOP, "goal": "be happy"}, "is not a goal"),
            ("submit_skill", {"source": glade.IDLE, "goal": "get 1 log"}, "Gained 0 of the 1"),
        ]:
            failed, text = await call(tool, **given)
            assert failed and cause in text, text
        assert not (await call("submit_skill", source=glade.CHOP, goal="mine 1 tree"))[0]
        assert "count: Input should be a valid integer" in (await call("skill_chop", count="x"))[1]

    options = ("--run", tmp_path / "run", "--rules", glade_rules)
    talk(conversation, *options, mode="legacy", message_handler=listen)
    assert heard == ["notifications/tools/list_changed"]
