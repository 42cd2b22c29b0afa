"""The scenarios that a search starts from: those that an earlier check saved, and the copies that a run keeps."""

from collections.abc import Iterable
from pathlib import Path

from playproof.check.results import CheckResult, Status
from playproof.pages.pictures import file_within
from playproof.proofs.leads import NO_LEADS, Lead, Leads
from playproof.runs.folder import Run
from playproof.scenario.parser import SUFFIX
from playproof.scenario.steps import Scenario

FOLDER = "starts"


def keep_starts(run: Path, scenarios: Iterable[Scenario]) -> None:
    """A search can be repeated only from the same starts, and their own files may be changed or gone by then."""
    for number, scenario in enumerate(scenarios, 1):
        (run / FOLDER).mkdir(exist_ok=True)
        text = scenario.text
        for place, (name, picture) in enumerate(scenario.pictures.items(), 1):
            copy = run / FOLDER / f"{number:04d}-{place}{Path(name).suffix}"
            copy.write_bytes(picture)
            text = "".join(_renamed(line, name, copy.name) for line in text.splitlines(keepends=True))
        (run / FOLDER / f"{number:04d}{SUFFIX}").write_text(text, encoding="utf-8")


def _renamed(line: str, name: str, new: str) -> str:
    for opening in "\"'“„":
        line = line.replace(f"{opening}{name}", f"{opening}{new}")
    return line


def kept_starts(check: Run) -> tuple[str, ...]:
    return tuple(str(file) for file in sorted((check.path / FOLDER).glob(f"*{SUFFIX}")))


def found_by_search(check: Path, result: CheckResult) -> dict[str, str]:
    """The text of each scenario that a search saved, for a milestone or for a fault, by the id of its check."""
    files = {each.id: file_within(check, each.scenario) for each in result.checks if result.explored and each.scenario}
    texts = {name: file.read_text("utf-8", errors="replace") for name, file in files.items() if file}
    return {name: text for name, text in texts.items() if not text.endswith(f"expect check {name}\n")}


def leads_from(check: Path, result: CheckResult) -> Leads:
    if not result.explored:
        return NO_LEADS
    passed = {each.id: each.detail for each in result.checks if each.status is Status.PASS}
    # An error that the game throws in some other play need not spoil this one as a proof.
    plays = (
        Lead(text.replace("\nallow errors\n", "\n"), passed[name], name)
        for name, text in found_by_search(check, result).items()
        if name in passed
    )
    return Leads(passed.get("starts", ""), result.explored.controls, tuple(plays))
