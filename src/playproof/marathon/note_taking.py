"""Takes a person's note on a marathon, whether or not it is running."""

from contextlib import suppress
from pathlib import Path

from playproof.build.kind import keeps_snapshots
from playproof.config.datafiles import suggest
from playproof.errors import UsageError
from playproof.marathon.ledger import Ledger
from playproof.marathon.notes import Note, PendingNote
from playproof.marathon.report import page
from playproof.marathon.running import bring_up_to_date
from playproof.pages.page import write_page
from playproof.player.findings import CaptionedPicture
from playproof.runs import inbox
from playproof.runs.containment import require_contained
from playproof.runs.folder import Run
from playproof.runs.records import RunStatus
from playproof.runs.writer import RunWriter, reopen_run
from playproof.scenario.parser import read_scenario
from playproof.suites.scenarios import read_text_scenario
from playproof.suites.table import ALL_CHECK_IDS


def leave_note(run: Run, note: Note, scenario: Path | None = None, form: str = "") -> None:
    """It shows in the ledger at once, and a running marathon acts on it before its next round.

    The same note from the same `form` is taken only once.
    """
    require_contained(run)
    ledger = Ledger.read(run)
    if not ledger.kept:
        raise UsageError(f"{run.id} has no build to review yet. Wait for round 0 to end.")
    latest = ledger.rows[-1].number
    if note.round is not None and note.round > latest:
        raise UsageError(f"There is no round {note.round}. The latest is {latest}.")
    note = _with_recording(run, note, scenario) if scenario else note
    note = note.model_copy(update={"round": ledger.kept.number if note.round is None else note.round})
    if form and any((each.form, each.note) == (form, note) for each in ledger.letters):
        return
    _check(note, ledger)
    inbox.leave(run, PendingNote(note=note, after=latest, form=form).model_dump_json())
    # Becoming the writer of a marathon that was interrupted would end it.
    if run.ending().status is RunStatus.FINISHED and keeps_snapshots(run):
        with suppress(UsageError), reopen_run(run) as writer:
            bring_up_to_date(writer)
    write_page(run, page(run))


def ask_pause(run: Run) -> bool:
    """False if it is not running."""
    Ledger.read(run)
    if running := run.has_writer():
        inbox.leave(run, PendingNote().model_dump_json())
    return running


def _with_recording(run: Run, note: Note, file: Path) -> Note:
    """An artifact is named by its content, so keeping one needs no lock."""
    scenario, keeper = read_scenario(file, ALL_CHECK_IDS), RunWriter(run, None, 0)
    saved = tuple(
        CaptionedPicture(caption=name, path=keeper.keep(jpeg, ".jpg")) for name, jpeg in scenario.pictures.items()
    )
    return note.model_copy(update={"scenario": scenario.text, "saved": saved})


def _check(note: Note, ledger: Ledger) -> None:
    if note == Note(by=note.by, round=note.round):
        raise UsageError("The note says nothing. Give a finding, an adjustment, a steering note or a sign-off.")
    if not note.finding and (note.feature or note.scenario):
        raise UsageError("A feature or a scenario belongs to a finding. Say what you found.")
    if note.mark and not note.feature:
        raise UsageError("A mark belongs to a feature. Name the feature.")
    if note.feature and note.feature not in (features := ledger.rubric.features):
        raise UsageError(f"The rubric has no feature '{note.feature}'. {suggest(note.feature, features)}")
    if note.scenario and not note.saved:
        read_text_scenario(note.scenario)
    still_open = [finding.number for finding in ledger.review.open_findings]
    for number in note.close:
        if number not in still_open:
            raise UsageError(f"There is no open finding {number}. Open: {', '.join(map(str, still_open)) or 'none'}.")
    if note.retire and note.retire not in (ids := [each.id for each in ledger.ratchet]):
        raise UsageError(f"The ratchet has no scenario '{note.retire}'. {suggest(note.retire, ids) if ids else ''}")
    if note.retire and not note.reason:
        raise UsageError("A scenario leaves the ratchet only with a reason, which is recorded. Give one.")
