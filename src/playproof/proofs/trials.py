"""Plays scenarios on one version of a game, and logs each, so that none is ever played twice."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from playproof.check.playback.batch import Pool
from playproof.check.playback.proof import unfit, weigh
from playproof.check.playback.takes import GameSetup, Playback, PlaybackRequest, read_text_scenario
from playproof.check.results import CaptionedPicture, CheckRequest, CheckResult
from playproof.check.runner import run_check
from playproof.errors import UsageError
from playproof.proofs.evidence import Proof, Trial, TrialPlayed, TrialRequest
from playproof.runs.writer import RunWriter
from playproof.scenario.steps import EvidenceKind, Scenario
from playproof.suites.suites import CHECKS

NOT_CONTRASTED = "It was not played without its key input."


@dataclass(frozen=True)
class SuiteResult:
    path: str
    """Of the child run."""
    result: CheckResult


class TrialRunner:
    """`key` names the version within the run. Browsers stay warm until `rest`, or the end of a `with` block."""

    def __init__(self, run: RunWriter, venue: GameSetup, key: str) -> None:
        self.run, self.venue, self.key = run, venue, key
        self._pool: Pool | None = None
        self._proofs = {each.play: each.proof for each in run.run.events(TrialPlayed) if each.game == key}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.rest()

    def rest(self) -> None:
        if self._pool:
            self._pool.__exit__()
        self._pool = None

    def trials(self, plays: Sequence[TrialRequest]) -> list[Trial]:
        return [proof.trial for proof in self.play(plays)]

    def play(self, plays: Sequence[TrialRequest]) -> list[Proof]:
        """A scenario that cannot be read has failed, and its trial says why."""
        for fine in (False, True):
            if new := [play for play in dict.fromkeys(plays) if play.fine is fine and play not in self._proofs]:
                self._play(new, replace(self.venue, fine=fine))
        return [self._proofs[play] for play in plays]

    def check(self, seed: int, *, only_start: bool = False) -> SuiteResult:
        """Plays the suite, in a child run."""
        game, subject = self.venue.game, f"{self.key}, seed {seed}"
        for child in self.run.run.children():
            if child.header.subject == subject and (result := CheckResult.read(child)):
                return SuiteResult(child.path.relative_to(self.run.path).as_posix(), result)
        request = CheckRequest(
            game=str(game.folder / game.entry) if game.folder else game.entry,
            suite=self.venue.suite,
            seed=seed,
            input=self.venue.input,
            skip=tuple(name for name in CHECKS if only_start and name not in ("loads", "starts")),
        )
        self.rest()
        with self.run.child("check", subject, request) as writer:
            result = run_check(writer, request, self.venue.settings, found=game)
        return SuiteResult(writer.path.relative_to(self.run.path).as_posix(), result)

    def _play(self, plays: Sequence[TrialRequest], venue: GameSetup) -> None:
        scenarios: dict[TrialRequest, Scenario] = {}
        for play in plays:
            try:
                scenarios[play] = read_play(self.run.path, play)
            except UsageError as error:
                trial = Trial(seed=play.seed or 0, scenario=play.scenario, holds=False, detail=str(error))
                self._log(play, Proof(trial=trial, refusal=trial.detail))
        takes = {
            play: PlaybackRequest(
                scenario, play.seed, play.contrast, play.seen, story=play.seen and play.contrast, clip=play.clip
            )
            for play, scenario in scenarios.items()
        }

        def played(index: int, playback: Playback) -> None:
            play = list(takes)[index]
            self._log(play, self._proof(play, scenarios[play], playback))
            self.run.doing(f"played {sum(play in self._proofs for play in takes)} of {len(takes)} scenarios")

        if takes:
            if not self._pool or self._pool.venue != venue:
                self.rest()
                self._pool = Pool(venue)
            self._pool.play(list(takes.values()), played)

    def _proof(self, play: TrialRequest, scenario: Scenario, playback: Playback) -> Proof:
        trial, without = self._trial(play, playback), playback.without
        if without is None:
            return Proof(trial=trial, refusal=(unfit(scenario) or NOT_CONTRASTED) if trial.holds else trial.detail)
        refusal, shows = weigh(scenario, playback, without)
        return Proof(
            trial=trial, without=self._trial(play, without), refusal=refusal, only_text=shows == {EvidenceKind.TEXT}
        )

    def _trial(self, play: TrialRequest, playback: Playback) -> Trial:
        shots = playback.shots if play.seen else ()
        return Trial(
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

    def _log(self, play: TrialRequest, proof: Proof) -> None:
        self._proofs[play] = proof
        self.run.log(TrialPlayed(game=self.key, play=play, proof=proof))


def read_play(run: Path, play: TrialRequest) -> Scenario:
    pictures = {each.caption: (run / each.path).read_bytes() for each in play.saved}
    return read_text_scenario(play.scenario, pictures=pictures)
