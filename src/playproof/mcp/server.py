"""The MCP server. Its tools' names and arguments are public."""

import asyncio
import inspect
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from importlib.metadata import version
from itertools import count
from typing import Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from playproof.config.commands import as_typed
from playproof.config.settings import Settings
from playproof.errors import PlayproofError
from playproof.mcp.tools import Activity, McpTools

INSTRUCTIONS = (
    "Playproof plays browser games with a real mouse and keyboard. Use check_game to see whether a game works, "
    "open_game and play_game to try anything else, and save_scenario to keep what you tried as a test. "
    "scenario_help lists the steps that you can play."
)
# Clients give up on a call that is silent for a minute.
PROGRESS_SECONDS = 2


def serve(settings: Settings) -> None:
    server = MCPServer("playproof", instructions=INSTRUCTIONS, version=version("playproof"), log_level="WARNING")
    # A browser and an engine each take one order at a time.
    with closing(McpTools(settings)) as tools, ThreadPoolExecutor(1) as thread:
        for tool in (
            tools.check_game,
            tools.open_game,
            tools.play_game,
            tools.scenario_help,
            tools.save_scenario,
            tools.run_scenario,
            tools.start_level,
            tools.act,
        ):
            description = re.sub(r"(?<!\n)\n(?!\n)", " ", str(inspect.getdoc(tool)))
            call = _with_progress(tool, thread, tools.activity)
            server.add_tool(call, name=tool.__name__, description=description, structured_output=False)
        server.run()


def _with_progress(tool: Callable[..., Any], thread: ThreadPoolExecutor, activity: Activity) -> Callable[..., Any]:
    """The tool as the server calls it: it runs in the thread, and the client hears of it until it ends."""

    async def call(context: Context, **arguments: object) -> Any:
        work = asyncio.get_running_loop().run_in_executor(thread, partial(tool, **arguments))
        try:
            for seconds in count(PROGRESS_SECONDS, PROGRESS_SECONDS):
                if (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
                    return work.result()
                await context.report_progress(seconds, message=activity.text or "playing")
        except PlayproofError as error:
            raise ToolError(as_typed(str(error))) from None
        finally:
            work.cancel()  # A call that the client has given up does not begin, if it is still waiting for its turn.
            activity.text = ""

    # The server reads a tool's arguments from its signature, and passes the context by the annotation of `call`.
    call.__signature__ = inspect.signature(tool)  # type: ignore[attr-defined]
    return call
