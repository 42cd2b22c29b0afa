"""What an outside agent can do. Each docstring is the description that its model reads."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mcp.server.mcpserver import Image

from playproof.browser.game import locate_game
from playproof.check.kind import check_games
from playproof.check.page_log import play_logged
from playproof.check.results import CheckRequest, Status
from playproof.check.summary import search_lines
from playproof.config.datafiles import validate
from playproof.config.outputs import require_new
from playproof.config.settings import Settings
from playproof.errors import UsageError
from playproof.runs.records import Event
from playproof.runs.writer import write_whole
from playproof.scenario.live import LiveSession, PlayedLines
from playproof.scenario.notes import notes_beside, read_notes
from playproof.scenario.parser import SUFFIX, parse_scenario, read_scenario
from playproof.scenario.playback import GameSetup, PlaybackRequest
from playproof.scenario.runner import GameRunner, GameStoppedError
from playproof.scenario.steps import VOCABULARY
from playproof.suites.scenarios import game_setup
from playproof.suites.table import ALL_CHECK_IDS, SuiteName

if TYPE_CHECKING:
    from playproof.play.recording import RecordedEpisode

Reply = list[str | Image]
MOST_PICTURES = 4
MISTAKE = "If a line was your own mistake, write `try:` before it in the file."


class Activity:
    """What the tool that is running is doing just now, for a client that waits."""

    text = ""

    def event(self, event: Event, depth: int) -> None:
        """The reply tells of what was found."""

    def doing(self, text: str) -> None:
        self.text = text


class McpTools:
    """The tools of the MCP server, with the game and the level that are open."""

    def __init__(self, settings: Settings) -> None:
        self.activity = Activity()
        self._settings = settings
        self._live: LiveSession | None = None
        self._episode: RecordedEpisode | None = None
        self._playing = ExitStack()

    def close(self) -> None:
        if self._live:
            self._live.close()
        self._playing.close()

    def check_game(
        self, game: str, suite: SuiteName | None = None, seed: int = 0, explore: float | None = None
    ) -> Reply:
        """Plays a browser game (a folder, an HTML file, a ZIP or a URL) and says which checks pass, with the evidence
        of each failure, the console and each error's stack. The game's code chooses the suite, unless it is given.
        Any game but a voxel world is also searched for faults deep in play, and for a way to score, lose and win.
        `explore` gives that search more minutes. run_scenario plays again each scenario file that the reply names."""
        asked = {"game": game, "suite": suite, "seed": seed, "input": self._settings.input, "awkward": True}
        request = validate({**asked, "explore": explore}, CheckRequest, "check_game")
        [checked] = check_games([request], self._settings, self.activity)
        result = checked.result
        lines = [each.summary() for each in result.checks] + [each.summary() for each in result.advisories]
        lines += [result.explored.summary()] if result.explored else []
        lines += search_lines(checked)
        lines += [line for log in result.logs for line in log.lines]
        telling = [each for each in result.checks if each.status is Status.FAIL or each.id == "renders"]
        pictures = ((checked.run.path / picture.path).read_bytes() for each in telling for picture in each.pictures)
        return _reply("\n".join([f"Score {result.score:g} of 100.", *lines, f"Report: {checked.report}"]), pictures)

    def open_game(self, game: str, seed: int = 0) -> Reply:
        """Opens a game on a fresh page, to play step by step with play_game, and shows it. The game is a folder, an
        HTML file, a ZIP or a dev server's URL. Stacks name the source's lines wherever there are source maps, which a
        dev server has, and a build has after `vite build --sourcemap`."""
        setup = self._setup(game)
        if self._live:
            self._live.close()
        self._live = LiveSession(setup, ALL_CHECK_IDS, seed)
        return _told(self._live.look())

    def play_game(self, steps: str) -> Reply:
        """Plays steps in the open game, and gives a picture, the words on the screen, the console since the last call,
        and each new error with its stack. The game's clock stands still between calls. If you have changed the game's
        code, the page reloads and all the steps so far are played again first, which shows whether a fix worked. To
        begin afresh, call open_game.

        Write one step a line, such as: start (gets through the menus) | click "Play" | press space | hold right 0.5s |
        wait 1s | reload | expect text "You win" | expect number "Score" rose | wait until text "Game over" 20s. An
        expectation is about what has happened since the last action began. Call scenario_help for all the others."""
        return _told(self._open().play(steps))

    def scenario_help(self) -> str:
        """Lists every step and expectation that play_game and run_scenario take. Read it before you write any."""
        return VOCABULARY

    def save_scenario(self, path: str) -> str:
        """Writes all that has been played since open_game to a new .scenario file, which run_scenario and
        `playproof check --scenario` play again exactly. A line that failed is kept, so the file fails until the
        game is mended."""
        live, file = self._open(), Path(path).expanduser()
        text = live.scenario()
        if file.suffix != SUFFIX:
            raise UsageError(f"A scenario's name ends in {SUFFIX}.")
        require_new(file)
        write_whole(file, text.encode())
        told = f"Wrote {file.resolve()}:\n{text}"
        if live.failure:
            return f"{told}\nIt fails on the game as it was played: {live.failure}\n{MISTAKE}"
        return told

    def run_scenario(self, game: str, scenario: str) -> Reply:
        """Plays a scenario on a fresh page: the path of a .scenario file, or steps as for play_game."""
        setup = self._setup(game)
        if scenario.endswith(SUFFIX):
            read = read_scenario(Path(scenario).expanduser(), ALL_CHECK_IDS, setup.notes.controls)
        else:
            read = parse_scenario(scenario, "scenario", "The scenario", ALL_CHECK_IDS, controls=setup.notes.controls)
        try:
            with GameRunner(setup, 1) as runner:
                played, log = runner.run(partial(play_logged, request=PlaybackRequest(read)))
        except GameStoppedError as stop:
            return [f"It fails. {stop}"]
        verdict = {True: "It passes.", False: "It fails.", None: "The play-tester could not tell."}[played.holds]
        return _reply("\n".join([f"{verdict} {played.detail}", *log.lines]), (shot.jpeg for shot in played.shots))

    def start_level(self, level: str, seed: int = 0, difficulty: str = "normal", observation: str = "2i") -> str:
        """Begins a mission of a shooter that is played through text (such as dam-road or bunker) or a map (such as
        e1m1), and gives the rules and the first observation. Go on with act."""
        from playproof.play.commands import guide
        from playproof.play.kind import PlayOptions, open_play

        options = PlayOptions(level, "mcp", difficulty=difficulty, observation=observation)
        self._playing.close()
        self._episode = None
        self._episode = self._playing.enter_context(
            open_play(options, self._settings.model_copy(update={"seed": seed}))
        )
        return f"{guide(self._episode.episode.profile)}\n\n{self._episode.episode.observe()}"

    def act(self, command: str) -> str:
        """Takes one action in the level that was started, such as `go w3`, and gives the next observation."""
        if not (recorded := self._episode):
            raise UsageError("No level is being played. Call start_level.")
        recorded.act(command)
        text = recorded.episode.observe()
        if recorded.ending:
            self._playing.close()
            self._episode = None
            return f"{text}\nScore: {recorded.run.scores()[-1].text} of 100. The run is {recorded.run.path}."
        return text

    def _open(self) -> LiveSession:
        if not self._live:
            raise UsageError("No game is open. Call open_game.")
        return self._live

    def _setup(self, game: str) -> GameSetup:
        found = locate_game(game)
        return game_setup(found, self._settings, notes=read_notes(notes_beside(found)))


def _told(turn: PlayedLines) -> Reply:
    return _reply(turn.describe(), filter(None, [*(shot.jpeg for shot in turn.shots), turn.sight.picture]))


def _reply(text: str, pictures: Iterable[bytes]) -> Reply:
    return [text, *(Image(data=jpeg, format="jpeg") for jpeg in list(dict.fromkeys(pictures))[-MOST_PICTURES:])]
