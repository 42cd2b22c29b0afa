"""Writes checks as JUnit XML, which CI systems show as tests."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from playproof.check.results import Status
from playproof.check.summary import CheckedGame
from playproof.errors import UsageError
from playproof.proofs.status import ProofStatus

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_junit(path: Path, checks: Sequence[CheckedGame]) -> None:
    """Writes one test suite for each game. A blocked check is skipped, since its cause is among the failures.

    So is a milestone that no play reached.
    """
    root = ElementTree.Element("testsuites", name="playproof")
    for checked in checks:
        name = NOT_XML.sub("", f"{checked.run.header.subject} (seed {checked.request.seed})")
        suite = ElementTree.SubElement(root, "testsuite", name=name)
        for each in checked.requirements:
            case = ElementTree.SubElement(suite, "testcase", classname=f"{name}.requirement", name=each.id)
            if each.status is not ProofStatus.PROVED:
                message = NOT_XML.sub("", f"{each.status}: {each.text} {each.detail}")
                ElementTree.SubElement(case, "failure", message=message)
        for kind, verdicts in (("check", checked.result.checks), ("scenario", checked.result.scenarios)):
            for verdict in verdicts:
                case = ElementTree.SubElement(suite, "testcase", classname=f"{name}.{kind}", name=verdict.id)
                if verdict.status is not Status.PASS:
                    unreached = kind == "check" and verdict not in checked.result.binding_checks
                    tag = "skipped" if verdict.status is Status.BLOCKED or unreached else "failure"
                    ElementTree.SubElement(case, tag, message=NOT_XML.sub("", f"{verdict.status}: {verdict.detail}"))
        for attribute, tag in (("tests", "testcase"), ("failures", "*/failure"), ("skipped", "*/skipped")):
            suite.set(attribute, str(len(suite.findall(tag))))
    ElementTree.indent(root)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
    except OSError as error:
        raise UsageError(
            f"Cannot write {path}: {error.strerror}. The runs are kept. Give --junit another file."
        ) from None
