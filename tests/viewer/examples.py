"""Makes more runs from the stored ones, with no browser and no model."""

import json
import shutil
from datetime import UTC, datetime

from playproof.check.kept_game import kept_game
from playproof.marathon.events import Built, Closed, Inspected, RoundOutcome, RoundPlanned
from playproof.marathon.ledger import Ledger
from playproof.runs.folder import Run
from playproof.runs.records import Conditions, Spent
from playproof.runs.writer import reopen_run


def entered(run, name, *, cost=0.0, whole=False, **changes):
    """A copy of a run by another entrant. Unless it is `whole`, it has only what a table needs."""
    path = run.path.with_name(f"{name}-{changes.get('seed', 0)}")
    shutil.copytree(run.path, path, ignore=None if whole else shutil.ignore_patterns("children", "*.git", "artifacts"))
    facts = run.scores()[-1].entrant.facts | {"label": name}
    changes |= {"entrant": Conditions(name=name, facts=facts), "spent": Spent(cost=cost, seconds=600)}
    (path / "scores.jsonl").write_text(run.scores()[-1].model_copy(update=changes).model_dump_json() + "\n")
    header = json.loads((path / "run.json").read_text()) | {"subject": name, "created": datetime.now(UTC).isoformat()}
    header["settings"] |= {"seed": changes.get("seed", 0), "label": name}
    (path / "run.json").write_text(json.dumps(header))
    return Run.open(path)


def with_prompt(run, prompt):
    header = json.loads((run.path / "run.json").read_text())
    header["settings"]["task"]["prompt"] = prompt
    (run.path / "run.json").write_text(json.dumps(header))


def with_game(run, files):
    """Puts other files in place of the game that a run kept."""
    shutil.rmtree(folder := kept_game(run).folder)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def add_round(marathon, outcome=RoundOutcome.KEPT, **marks):
    """One more round, whose game is that of the last, and in which the judges gave these marks."""
    last = Ledger.read(marathon).rows[-1]
    with reopen_run(marathon) as writer:
        for kind in (RoundPlanned, Built, Inspected):
            writer.log(last.last(kind).model_copy(update={"round": last.number + 1}))
        closing = {"round": last.number + 1, "outcome": outcome, "marks": last.marks | marks}
        writer.log(last.last(Closed).model_copy(update=closing))
