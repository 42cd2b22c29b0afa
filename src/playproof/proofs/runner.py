"""Plays scenarios on one version of a game, and logs each, so that none is ever played twice."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Self

from playproof.errors import UsageError
from playproof.player.findings import CaptionedPicture
from playproof.proofs.evidence import Proof, ScenarioPlayed, ScenarioRequest, ScenarioResult
from playproof.proofs.rules import unfit, weigh
from playproof.runs.writer import RunWriter
from playproof.scenario.playback import GameSetup, Playback, PlaybackRequest
from playproof.scenario.runner import GameRunner
from playproof.scenario.steps import EvidenceKind, Scenario
from playproof.suites.scenarios import read_text_scenario

NOT_CONTRASTED = "It was not played without its key input."


class ScenarioRunner:
    """Plays scenarios on the version of a game that `key` names in the run. Use it in a `with` block."""

    def __init__(self, run: RunWriter, setup: GameSetup, key: str) -> None:
        self.run, self.setup, self.key = run, setup, key
        self._browsers: GameRunner | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close_browsers()

    def _close_browsers(self) -> None:
        if self._browsers:
            self._browsers.close()
        self._browsers = None

    def results(self, plays: Sequence[ScenarioRequest]) -> list[ScenarioResult]:
        return [proof.trial for proof in self.play(plays)]

    def play(self, plays: Sequence[ScenarioRequest]) -> list[Proof]:
        """A scenario that cannot be read has failed, and its result says why."""
        for fine in (False, True):
            if new := [play for play in dict.fromkeys(plays) if play.fine is fine and not self._logged(play)]:
                self._play(new, replace(self.setup, fine=fine))
        return [self._logged(play)[0].proof for play in plays]

    def _logged(self, play: ScenarioRequest) -> list[ScenarioPlayed]:
        return self.run.recall_all(ScenarioPlayed, game=self.key, play=play)

    def _play(self, plays: Sequence[ScenarioRequest], setup: GameSetup) -> None:
        scenarios: dict[ScenarioRequest, Scenario] = {}
        for play in plays:
            try:
                scenarios[play] = read_play(self.run.path, play)
            except UsageError as error:
                result = ScenarioResult(seed=play.seed or 0, scenario=play.scenario, holds=False, detail=str(error))
                self._log(play, Proof(trial=result, refusal=result.detail))
        requests = {
            play: PlaybackRequest(
                scenario, play.seed, play.contrast, play.seen, story=play.seen and play.contrast, clip=play.clip
            )
            for play, scenario in scenarios.items()
        }
        finished = count(1)

        def played(index: int, playback: Playback) -> None:
            play = list(requests)[index]
            self._log(play, self._proof(play, scenarios[play], playback))
            self.run.doing(f"played {next(finished)} of {len(requests)} scenarios")

        if requests:
            if not self._browsers or self._browsers.setup != setup:
                self._close_browsers()
                self._browsers = GameRunner(setup)
            self._browsers.play(list(requests.values()), played)

    def _proof(self, play: ScenarioRequest, scenario: Scenario, playback: Playback) -> Proof:
        result, without = self._result(play, playback), playback.without
        if without is None:
            return Proof(trial=result, refusal=(unfit(scenario) or NOT_CONTRASTED) if result.holds else result.detail)
        refusal, shows = weigh(scenario, playback, without)
        return Proof(
            trial=result, without=self._result(play, without), refusal=refusal, only_text=shows == {EvidenceKind.TEXT}
        )

    def _result(self, play: ScenarioRequest, playback: Playback) -> ScenarioResult:
        shots = playback.shots if play.seen else ()
        return ScenarioResult(
            seed=playback.seed,
            scenario=play.scenario,
            holds=playback.holds,
            detail=playback.detail,
            failed_at=playback.failure.step.line if playback.failure else None,
            frames=tuple(
                CaptionedPicture(caption=shot.caption, path=self.run.keep(shot.jpeg, ".jpg")) for shot in shots
            ),
            clip=self.run.keep(playback.clip, ".webp") if playback.clip else None,
            screen=playback.sight.describe() if play.seen else "",
            threw=playback.sight.threw,
            sounds=playback.sight.sounds,
        )

    def _log(self, play: ScenarioRequest, proof: Proof) -> None:
        self.run.log(ScenarioPlayed(game=self.key, play=play, proof=proof))


def read_play(run: Path, play: ScenarioRequest) -> Scenario:
    pictures = {each.caption: (run / each.path).read_bytes() for each in play.saved}
    return read_text_scenario(play.scenario, pictures=pictures)
