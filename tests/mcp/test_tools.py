"""The official client, talking to the real command over stdio."""

import asyncio
import json
import re
import subprocess
import sys

import pytest

import voyager_lite as vl
from tests import glade
from tests.lifecycle.test_imports import library, skill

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
        assert names == [
            "read_reference",
            "observe",
            "run_program",
            "search_skills",
            "submit_skill",
        ]
        reading = [
            t.name for t in (await client.list_tools()).tools if t.annotations.read_only_hint
        ]
        assert reading == ["read_reference", "observe", "search_skills"]
        assert "bot.craft(item, count=1)" in (await call("read_reference"))[1]
        assert "pickaxe" not in (await call("observe"))[1]

        failed, text = await call("submit_skill", source=CHOP, goal="Collect 1 oak logs")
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


def test_any_skill_becomes_a_tool_that_keeps_to_the_protocol(tmp_path):
    source = CHOP.replace("chop(bot, count=1)", "fällen(bot, count=1, turn=-1, spare=None)")

    async def conversation(client, call):
        assert not (await call("submit_skill", source=source, goal="get 1 oak log"))[0]
        tool = (await client.list_tools()).tools[-1]
        assert re.fullmatch(r"[A-Za-z0-9._-]{1,128}", tool.name)
        defaults = {key: each["default"] for key, each in tool.input_schema["properties"].items()}
        assert defaults == {"count": 1, "turn": -1, "spare": None}
        assert not (await call(tool.name, **defaults))[0]

    talk(conversation, "--run", tmp_path / "run", "--seed", 1)


def test_a_large_library_fits_what_clients_allow_and_stays_in_reach(tmp_path, glade_rules):
    skills = (skill(f"def chop_{n}(bot):\n    bot.mine('tree')\n") for n in range(130))

    async def conversation(client, call):
        assert len(client.instructions) < 2048 and "read_reference" in client.instructions
        assert not (await call("submit_skill", source=glade.CHOP, goal="mine 1 tree"))[0]
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert len(names) == 35 and "skill_chop" in names and "skill_chop_99" not in names
        assert not (await call("run_program", source="def f(bot): chop_99(bot)"))[0]
        assert not (await call("skill_chop_99"))[0]

    folder = library(tmp_path / "lib", *skills)
    talk(conversation, "--run", tmp_path / "run", "--rules", glade_rules, "--library", folder)


@pytest.mark.skipif(sys.platform == "win32", reason="there, terminating cannot be caught")
def test_sigterm_ends_the_server_though_the_client_stays(tmp_path, glade_rules):
    command = [
        sys.executable,
        "-m",
        "voyager_lite",
        "mcp",
        "--run",
        tmp_path,
        "--rules",
        glade_rules,
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=server.stdin, flush=True
        )
        assert json.loads(server.stdout.readline())["id"] == 1
        server.terminate()
        assert server.wait(120) == 130
