import asyncio

from mcp import ClientSession, StdioServerParameters, stdio_client

from playproof.mcp.server import INSTRUCTIONS
from tests.checking import COMMAND
from tests.dev_server import dev_server
from tests.flat import write_flat_game

KEPT_BY_CLIENTS = 2048
RESTART = "hold right 2s\npress r\nexpect something red moved left 300"


def test_a_client_finds_a_planted_fault_sees_it_mended_and_plays_a_level(tmp_path):
    write_flat_game(tmp_path / "game", "platformer", "dead_restart")

    async def work(session):
        async def call(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            return result.content[0].text, [part.type for part in result.content[1:]], result.is_error

        listed = (await session.list_tools()).tools
        assert [tool.name for tool in listed if not 0 < len(tool.description) <= KEPT_BY_CLIENTS] == []
        assert len(INSTRUCTIONS) <= KEPT_BY_CLIENTS
        tools = {tool.name: list(tool.input_schema["properties"]) for tool in listed}
        assert tools == {
            "check_game": ["game", "suite", "seed", "explore"],
            "open_game": ["game", "seed"],
            "play_game": ["steps"],
            "scenario_help": [],
            "save_scenario": ["path"],
            "run_scenario": ["game", "scenario"],
            "start_level": ["level", "seed", "difficulty", "observation"],
            "act": ["command"],
        }
        assert "expect picture changed" in (await call("scenario_help"))[0]
        text, _, failed = await call("play_game", steps="wait 1s")
        assert ("Call open_game" in text, failed) == (True, True)
        assert (await call("open_game", game="game"))[1] == ["image"]
        assert "Nothing red moved" in (await call("play_game", steps=RESTART))[0]

        write_flat_game(tmp_path / "game", "platformer")
        assert "was played again. Each line holds." in (await call("play_game", steps="wait 1f"))[0]
        await call("save_scenario", path="restart.scenario")
        assert (await call("run_scenario", game="game", scenario="restart.scenario"))[0].startswith("It passes.")
        write_flat_game(tmp_path / "game", "platformer", "ignores_input")
        assert "fail         starts" in (await call("check_game", game="game", suite="basic"))[0]

        heard = []

        async def hear(progress, total, message):
            heard.append(progress)
            slow.answer.set()

        with dev_server("console.info('arrived')") as slow:
            slow.answer.clear()  # So the call lasts until the client has heard of it.
            played = await session.call_tool(
                "run_scenario", {"game": slow.url, "scenario": "wait 1f"}, progress_callback=hear
            )
        assert (bool(heard), played.content[0].text.splitlines()[-1]) == (True, "[info] arrived")

        assert "Ways out" in (await call("start_level", level="e1m1"))[0]
        assert "Arrived in area 1" in (await call("act", command="go w1"))[0]

    async def connect():
        server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=tmp_path)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            await work(session)

    asyncio.run(connect())
