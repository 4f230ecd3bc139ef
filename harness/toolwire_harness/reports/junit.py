"""JUnit XML: a failing case for each finding, and a passing one for each target that was tried and has none."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from toolwire_harness.corpus.storage import write_atomically
from toolwire_harness.reports.wording import abstentions, details, headline, inconclusive, text


def write_junit(report: dict[str, Any], path: str | Path) -> None:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=text(report.get("subject", "toolwire")))
    properties = SubElement(suite, "properties")
    facts = {key: report[key] for key in ("seed", "interrupted") if key in report}
    for name, value in (facts | report["counts"] | abstentions(report)).items():
        SubElement(properties, "property", name=text(name), value=text(value))

    failing = {finding.get("target") for finding in report["findings"]}
    for target, score in report.get("scorecard", {}).items():
        if target not in failing and score.get("schemas") != 0:
            _case(suite, target, "no finding")
    for finding in report["findings"]:
        failure = SubElement(_case(suite, finding.get("target"), headline(finding)), "failure")
        failure.attrib = {"type": text(finding["law"]), "message": text(finding.get("message", ""))}
        failure.text = "\n".join(details(finding))
    if why := inconclusive(report):
        SubElement(_case(suite, None, "the run tested something"), "failure", message=why.capitalize())

    totals = {"tests": "testcase", "failures": "testcase/failure", "errors": "testcase/error"}
    totals = {name: str(len(suite.findall(it))) for name, it in totals.items()} | {
        "time": text(report.get("seconds", 0))
    }
    root.attrib |= totals
    suite.attrib |= totals
    ElementTree.indent(root)
    document = ElementTree.tostring(root, encoding="unicode")
    write_atomically(Path(path), f'<?xml version="1.0" encoding="utf-8"?>\n{document}\n')


def _case(suite: Element, target: str | None, name: str) -> Element:
    return SubElement(suite, "testcase", classname=text(f"toolwire.{target or 'run'}"), name=name)
