import asyncio

from mcp import ClientSession, StdioServerParameters, stdio_client

from tests.checking import COMMAND
from tests.flat import write_flat_game

RESTART = "hold right 2s\npress r\nexpect something red moved left 300"


def test_a_client_finds_a_planted_fault_sees_it_mended_and_plays_a_level(tmp_path):
    write_flat_game(tmp_path / "game", "platformer", "dead_restart")

    async def work(session):
        async def call(tool, **arguments):
            result = await session.call_tool(tool, arguments)
            return result.content[0].text, [part.type for part in result.content[1:]], result.is_error

        tools = {tool.name: list(tool.input_schema["properties"]) for tool in (await session.list_tools()).tools}
        assert tools == {
            "check_game": ["game", "suite", "seed"],
            "open_game": ["game", "seed"],
            "play_game": ["steps"],
            "save_scenario": ["path"],
            "run_scenario": ["game", "scenario"],
            "start_level": ["level", "seed", "difficulty", "observation"],
            "act": ["command"],
        }
        text, _, failed = await call("play_game", steps="wait 1s")
        assert ("Call open_game" in text, failed) == (True, True)
        assert (await call("open_game", game="game"))[1] == ["image"]
        assert "Nothing red moved" in (await call("play_game", steps=RESTART))[0]

        write_flat_game(tmp_path / "game", "platformer")
        await call("open_game", game="game")
        assert "holds: Something red moved" in (await call("play_game", steps=RESTART))[0]
        await call("save_scenario", path="restart.scenario")
        assert (await call("run_scenario", game="game", scenario="restart.scenario"))[0].startswith("It passes.")
        write_flat_game(tmp_path / "game", "platformer", "ignores_input")
        assert "fail         starts" in (await call("check_game", game="game"))[0]

        assert "Ways out" in (await call("start_level", level="e1m1"))[0]
        assert "Arrived in area 1" in (await call("act", command="go w1"))[0]

    async def connect():
        server = StdioServerParameters(command=COMMAND[0], args=[*COMMAND[1:], "mcp"], cwd=tmp_path)
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            await work(session)

    asyncio.run(connect())
