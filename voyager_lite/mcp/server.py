"""The MCP server, built on the official SDK."""

import asyncio
import sys
from importlib.metadata import version
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from voyager_lite.mcp import tools
from voyager_lite.session import Session

#: Some clients cut instructions at 2,048 characters, so the reference is a tool.
_INSTRUCTIONS = """You play an open crafting world by writing small Python programs.
A program acts only through `bot`. Call `read_reference` first, for the methods of `bot`, and then
`observe`. No recipe is given: held items hint at what they make, and a refusal says what was
missing. The library may hold more skills than there are tools: `search_skills` finds any of them,
and a program calls one by its name, as `name(bot)`."""


def build(session: Session) -> Server[Any]:
    """The handlers never await while a program runs, so calls cannot overlap in the world."""
    changes = InMemorySubscriptionBus()

    async def list_tools(*_: Any) -> types.ListToolsResult:
        listed = [
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=tool.takes.model_json_schema(),
                # Without annotations, a client must assume that a tool is destructive and
                # open-world.
                annotations=types.ToolAnnotations(
                    read_only_hint=tool.only_reads, open_world_hint=False
                ),
            )
            for name, tool in tools.listed(session).items()
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        before = dict(session.library.named)
        answer = tools.call(session, request.name, request.arguments or {})
        if session.library.named != before:
            # Newer clients subscribe to changes; older clients get a plain notification.
            await changes.publish(ToolsListChanged())
            await context.session.send_tool_list_changed()
        text = types.TextContent(text=answer.text.encode(errors="replace").decode())
        return types.CallToolResult(content=[text], is_error=answer.failed)

    return Server(
        "voyager-lite",
        version=version("voyager-lite"),
        instructions=_INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_subscriptions_listen=ListenHandler(changes),
    )


class _Requests(anyio.AsyncFile[str]):
    """A cancellable stdin. The SDK's reader ignores Ctrl-C and SIGTERM while it awaits input."""

    async def readline(self) -> str:
        return await anyio.to_thread.run_sync(self.wrapped.readline, abandon_on_cancel=True)


def serve(session: Session) -> None:
    """Answer on stdin and stdout until the client leaves."""
    server = build(session)
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))

    async def talk() -> None:
        # Not sys.stdin, which Python cannot close at its exit while a thread is reading it.
        stdin = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
        async with stdio_server(_Requests(stdin)) as (requests, answers):
            await server.run(requests, answers, options)

    asyncio.run(talk())
