"""A real MCP server, whose tool takes any arguments and answers with them."""

import json

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

SCHEMA = {
    "type": "object",
    "properties": {
        "title": {"type": "string", "minLength": 2},
        "folder": {"type": "string"},
        "due": {"type": ["string", "null"]},
        "labels": {"type": "object", "additionalProperties": {"type": "string"}},
        "extra": {"type": "object"},
    },
}
# An omitted optional key, a null and a map.
MEANT = {"title": "Plan é", "due": None, "labels": {"team": "docs"}, "extra": {"a": ["}", 1]}}
# The spaces in its JSON text are the model's own, and `encode` would not write them.
WRITTEN = {
    "title": "Plan é",
    "folder": None,
    "due": {"value": None},
    "labels": [{"key": "team", "value": "docs"}],
    "extra": '{ "a" : [ "}", 1 ] }',
}


async def list_tools(context, params):
    return types.ListToolsResult(tools=[types.Tool(name="notes.add", input_schema=SCHEMA)])


async def call_tool(context, params):
    return types.CallToolResult(content=[types.TextContent(text=json.dumps([params.name, params.arguments]))])


async def main():
    server = Server("notes", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(main)
