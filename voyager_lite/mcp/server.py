"""The protocol, by the official SDK."""

import asyncio
from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from voyager_lite.mcp import tools
from voyager_lite.session import Session, bot_reference

_INSTRUCTIONS = """You play an open crafting world by writing small Python programs.
Start with `observe`. No recipe is given: held items hint at what they make, and a refusal says
what was missing. A program acts only through `bot`:

"""


def build(session: Session) -> Server[Any]:
    """The handlers never await while a program runs, so calls cannot overlap in the world."""
    changes = InMemorySubscriptionBus()

    async def list_tools(*_: Any) -> types.ListToolsResult:
        found = {name: tools.tool(session, name) for name in tools.names(session)}
        listed = [
            types.Tool(name=n, description=t.description, input_schema=t.takes.model_json_schema())
            for n, t in found.items()
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: Any, request: types.CallToolRequestParams) -> types.CallToolResult:
        before = dict(session.library.named)
        answer = tools.call(session, request.name, request.arguments or {})
        if session.library.named != before:
            # Newer clients subscribe to changes; older ones are simply told.
            await changes.publish(ToolsListChanged())
            await context.session.send_tool_list_changed()
        text = types.TextContent(text=answer.text.encode(errors="replace").decode())
        return types.CallToolResult(content=[text], is_error=answer.failed)

    return Server(
        "voyager-lite",
        version=version("voyager-lite"),
        instructions=_INSTRUCTIONS + bot_reference(),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_subscriptions_listen=ListenHandler(changes),
    )


def serve(session: Session) -> None:
    """Answer on stdin and stdout until the client leaves."""
    server = build(session)
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))

    async def talk() -> None:
        async with stdio_server() as (requests, answers):
            await server.run(requests, answers, options)

    asyncio.run(talk())
