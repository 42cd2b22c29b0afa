"""Plays a build's proofs again, since the leaderboard ranks builds on what they proved."""

import tempfile
from pathlib import Path

from playproof.browser.game import Game
from playproof.build.request import current_request
from playproof.check.kept_game import kept_game
from playproof.check.results import SCORER_VERSION
from playproof.config.settings import Settings
from playproof.lifecycle.replaying import CannotReplayError
from playproof.models.recording import ModelReplied
from playproof.pages.pictures import file_within
from playproof.proofs.evidence import ScenarioRequest
from playproof.proofs.requirements import RequirementsFrozen
from playproof.proofs.rules import refusal
from playproof.proofs.runner import ScenarioRunner
from playproof.proofs.status import ProofStatus, requirement_statuses
from playproof.runs.folder import Run
from playproof.runs.writer import start_run
from playproof.suites.scenarios import game_setup


def failed_proofs(run: Run, settings: Settings) -> list[str]:
    """Why any requirement that the build counts as proved is not."""
    request, game = current_request(run), kept_game(run)
    features = {each.id: each for frozen in run.events(RequirementsFrozen) for each in frozen.requirements}
    if request.task.requirements and features.keys() != {each.id for each in request.task.requirements}:
        return ["its requirements are not those of its task"]
    statuses = requirement_statuses(run)
    if features.keys() != {each.id for each in statuses}:
        return ["its count of proved requirements is not of its own list"]
    confirmed = {event.channel.partition("#")[0] for event in run.events(ModelReplied)}
    plays = {}
    for each in (each for each in statuses if each.status is ProofStatus.PROVED):
        if not (game and each.scenario and file_within(run.path, each.scenario) and f"confirm/{each.id}" in confirmed):
            return [f"it holds no proof of {each.id} that a judge has seen"]
        text = (run.path / each.scenario).read_text("utf-8", errors="replace")
        plays[each.id] = ScenarioRequest(scenario=text, seed=request.seed, contrast=True, seen=False)
    if not game or not plays:
        return []
    setup = game_setup(Game(game.folder, game.entry), settings, request.task.suite, request.input)
    with (
        tempfile.TemporaryDirectory() as folder,
        start_run(Path(folder), "check", run.id, request) as writer,
        ScenarioRunner(writer, setup, run.id) as runner,
    ):
        proofs = zip(plays, runner.play(list(plays.values())), strict=True)
    failed = [f"the proof of {id} fails. {why}" for id, proof in proofs if (why := refusal(features[id], proof))]
    if failed and run.scores()[-1].era.facts.get("scorer") != SCORER_VERSION:
        raise CannotReplayError(f"Another scorer measured it, and {'; '.join(failed)}")
    return failed
