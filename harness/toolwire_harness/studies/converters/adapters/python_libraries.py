"""A subject command that shows what a Python library makes of a tool's schema, or of a history.

Run as `python_libraries.py PACKAGE [TARGET]` in the package's own environment, where toolwire is absent. With a target,
the library makes a real request through its public interface, and a loopback server keeps the body.
"""

import asyncio
import fcntl
import json
import socket
import struct
import sys
import threading
from collections.abc import Awaitable, Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from typing import Any

Send = Callable[[Any], Awaitable[object]]
Answer = Callable[[Any], Awaitable[dict[str, Any]]]

MODELS = {"moonshot": "kimi-k2.5", "anthropic": "claude-sonnet-4-5", "gemini": "gemini-2.5-pro"}
NAME, DESCRIPTION, KEY = "graded_tool", "A tool.", "placeholder"
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def kosong(target: str, url: str) -> Send:
    provider = import_module("kosong.chat_provider.kimi").Kimi(
        model=MODELS[target], api_key=KEY, base_url=url
    )
    tool = import_module("kosong.tooling").Tool
    history = [import_module("kosong.message").Message(role="user", content="Hello.")]

    async def send(schema: Any) -> None:
        await provider.generate("", [tool(name=NAME, description=DESCRIPTION, parameters=schema)], history)

    return send


def litellm(target: str, url: str) -> Send:
    completion = import_module("litellm").completion

    async def send(schema: Any) -> None:
        function = {"name": NAME, "description": DESCRIPTION, "parameters": schema}
        completion(
            f"{target}/{MODELS[target]}",
            [{"role": "user", "content": "Hello."}],
            tools=[{"type": "function", "function": function}],
            api_base=url,
            api_key=KEY,
        )

    return send


def pydantic_ai(target: str, url: str) -> Send:
    def load(module: str, name: str) -> Any:
        return getattr(import_module(f"pydantic_ai.{module}"), name)

    if target == "moonshot":
        client = import_module("openai").AsyncOpenAI(api_key=KEY, base_url=url)
        provider = load("providers.moonshotai", "MoonshotAIProvider")(openai_client=client)
        model_class = load("models.openai", "OpenAIChatModel")
    else:
        vendor = {"anthropic": "Anthropic", "gemini": "Google"}[target]
        provider = load(f"providers.{vendor.lower()}", f"{vendor}Provider")(api_key=KEY, base_url=url)
        model_class = load(f"models.{vendor.lower()}", f"{vendor}Model")
    model = model_class(MODELS[target], provider=provider)
    history = [load("messages", "ModelRequest").user_text_prompt("Hello.")]

    async def send(schema: Any) -> None:
        tool = load("tools", "ToolDefinition")(
            name=NAME, description=DESCRIPTION, parameters_json_schema=schema
        )
        parameters = load("models", "ModelRequestParameters")(function_tools=[tool])
        await load("direct", "model_request")(model, history, model_request_parameters=parameters)

    return send


def langchain_core() -> Answer:
    tool = import_module("langchain_core.tools").StructuredTool
    convert = import_module("langchain_core.utils.function_calling").convert_to_openai_tool

    async def answer(schema: Any) -> dict[str, Any]:
        converted = convert(tool(name=NAME, description=DESCRIPTION, args_schema=schema))
        return {"schema": converted["function"]["parameters"]}

    return answer


def fastmcp() -> Answer:
    server_class, tool = import_module("fastmcp").FastMCP, import_module("fastmcp.tools").Tool

    async def answer(schema: Any) -> dict[str, Any]:
        server = server_class(tools=[tool(name=NAME, description=DESCRIPTION, parameters=schema)])
        (listed,) = await server.list_tools()
        return {"schema": listed.parameters}

    return answer


def openai_agents() -> Answer:
    mcp, tool = import_module("agents.mcp"), import_module("mcp.types").Tool
    server = mcp.MCPServerStdio({"command": "never-started"})

    async def answer(schema: Any) -> dict[str, Any]:
        listed = tool(name=NAME, description=DESCRIPTION, inputSchema=schema)
        converted = mcp.MCPUtil.to_function_tool(listed, server, convert_schemas_to_strict=True)
        return {"schema": converted.params_json_schema}

    return answer


def litellm_history() -> Answer:
    litellm: Any = import_module("litellm")
    litellm.modify_params = True
    factory = import_module("litellm.litellm_core_utils.prompt_templates.factory")

    async def answer(question: Any) -> dict[str, Any]:
        if question["format"] != "openai-chat":
            return {"declined": "it repairs Chat Completions messages"}
        return {"messages": factory.sanitize_messages_for_tool_calling(question["messages"])}

    return answer


FUNCTIONS = {
    "langchain-core": langchain_core,
    "fastmcp": fastmcp,
    "openai-agents": openai_agents,
    "litellm": litellm_history,
}
CLIENTS = {"kosong": kosong, "litellm": litellm, "pydantic-ai-slim": pydantic_ai}


def sent_schema(body: dict[str, Any]) -> Any:
    (tool,) = body["tools"]
    function = (
        tool["functionDeclarations"][0] if "functionDeclarations" in tool else tool.get("function", tool)
    )
    keys = ("parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema")
    return next((function[key] for key in keys if key in function), {"type": "object"})


def recorder(bodies: list[dict[str, Any]]) -> str:
    """Start a server that keeps each request's body and refuses it, and give its URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_error(400)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    if [name for _, name in socket.if_nameindex()] == ["lo"]:
        with socket.socket() as control:  # In a new network namespace even loopback starts down.
            fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def recorded(package: str, target: str) -> Answer:
    bodies: list[dict[str, Any]] = []
    send = CLIENTS[package](target, recorder(bodies))

    async def answer(schema: Any) -> dict[str, Any]:
        bodies.clear()
        # Every call ends in an error. Only one from before the request left is the library's own.
        (outcome,) = await asyncio.gather(send(schema), return_exceptions=True)
        return {"schema": sent_schema(bodies[0])} if bodies else {"error": repr(outcome)[:300]}

    return answer


async def serve(package: str, target: str = "") -> None:
    answers, sys.stdout = sys.stdout, sys.stderr  # The libraries print banners.
    answer = recorded(package, target) if target and package in CLIENTS else FUNCTIONS[package]()
    for line in sys.stdin:
        (outcome,) = await asyncio.gather(answer(json.loads(line)), return_exceptions=True)
        reply = outcome if isinstance(outcome, dict) else {"error": repr(outcome)[:300]}
        print(json.dumps(reply), file=answers, flush=True)


if __name__ == "__main__":
    asyncio.run(serve(*sys.argv[1:]))
