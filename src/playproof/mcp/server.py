"""The MCP server. Its tools' names and arguments are public."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import wraps
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from playproof.config.settings import Settings
from playproof.errors import PlayproofError
from playproof.mcp.tools import McpTools
from playproof.scenario.steps import VOCABULARY

INSTRUCTIONS = (
    "Playproof plays browser games with a real mouse and keyboard. Use check_game to see whether a game works, "
    "open_game and play_game to try anything else, and save_scenario to keep what you tried as a test."
)


def serve(settings: Settings) -> None:
    server = MCPServer("playproof", instructions=INSTRUCTIONS, version=version("playproof"), log_level="WARNING")
    # A browser and an engine each take one order at a time.
    with closing(McpTools(settings)) as tools, ThreadPoolExecutor(1) as thread:

        def offer(tool: Callable[..., Any], more: str = "") -> None:
            @wraps(tool)
            def call(**arguments: object) -> Any:
                try:
                    return thread.submit(tool, **arguments).result()
                except PlayproofError as error:
                    raise ToolError(str(error)) from None

            description = f"{' '.join(str(tool.__doc__).split())}\n{more}".strip()
            server.add_tool(call, description=description, structured_output=False)

        offer(tools.play_game, VOCABULARY)
        for tool in (
            tools.check_game,
            tools.open_game,
            tools.save_scenario,
            tools.run_scenario,
            tools.start_level,
            tools.act,
        ):
            offer(tool)
        server.run()
