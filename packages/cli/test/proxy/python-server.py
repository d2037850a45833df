"""A server written with the Python SDK. It serves on a free port, which it prints.

With the argument "stateless" it has no sessions, and answers in JSON and not with event streams.
"""

import socket
import sys
from typing import Any

import uvicorn
from mcp.server.fastmcp import Context, FastMCP
from mcp.types import SamplingMessage, TextContent

STATELESS = "stateless" in sys.argv
server = FastMCP("python", stateless_http=STATELESS, json_response=STATELESS, log_level="CRITICAL")


@server.tool()
def echo(message: str) -> str:
    return message


@server.tool()
def fail() -> str:
    raise ValueError("SECRET")


@server.tool()
async def ask(context: Context[Any, Any, Any]) -> str:
    """Sends the client a request in the middle of the call."""
    question = SamplingMessage(role="user", content=TextContent(type="text", text="SECRET?"))
    answer = await context.session.create_message([question], max_tokens=1, related_request_id=context.request_id)
    return str(answer.content)


@server.prompt()
def greet(name: str) -> str:
    return f"Greet {name}."


@server.resource("notes://today")
def today() -> str:
    return "SECRET"


listener = socket.create_server(("127.0.0.1", 0))
print(f"serving on port {listener.getsockname()[1]}", file=sys.stderr, flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="critical")).run([listener])
