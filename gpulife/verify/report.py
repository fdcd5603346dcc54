"""What a run of checks has found, as text, JSON and JUnit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from gpulife.verify.example import Example

LATER = "mend the above first"

Outcomes = Iterator[tuple[str, str] | None]
"""After each case: the shader or case to blame and what is wrong, or None if it was right."""


@dataclass
class Check:
    name: str
    status: str = "error"
    """Until it ends. Then passed, failed or skipped."""
    seconds: float = 0.0
    message: str = ""
    """Why it failed, in its first line, or why it was skipped."""


@dataclass
class Report:
    subject: str
    device: str = ""
    assumed: list[str] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    kernels: list[str] = field(default_factory=list)
    cases: int = 0
    mismatches: list[dict[str, Any]] = field(default_factory=list)
    example: Example | None = None
    """Of the first mismatch in cells."""
    error: str = ""
    """Why the checks could not be finished."""
    seconds: float = 0.0
    time_limit: float = 120.0
    """The seconds that one check may take, unless the user gives another limit."""

    @property
    def failed(self) -> bool:
        return any(check.status == "failed" for check in self.checks)

    @contextmanager
    def checking(self, name: str) -> Iterator[Check]:
        """The check fails if the block gives it a message."""
        check, started = Check(name), time.perf_counter()
        self.checks.append(check)
        yield check
        check.status = "failed" if check.message else "passed"
        check.seconds = time.perf_counter() - started

    def skip(self, name: str, reason: str) -> None:
        self.checks.append(Check(name, "skipped", message=reason))

    def text(self) -> str:
        """Without the error."""
        lines = [self.subject, *(f"  assumed  {each}" for each in self.assumed)]
        for check in self.checks:
            if check.status == "skipped":
                lines.append(f"  skipped  {check.name} ({check.message})")
            elif check.status == "passed":
                lines.append(f"  ok       {check.name}")
            elif check.status == "failed":
                lines += [f"  WRONG    {check.name}", ""]
                lines += [f"    {line}".rstrip() for line in (*check.message.splitlines(), "")]
        if not self.error:
            count = len(self.mismatches)
            verdict = f"{count} mismatch{'es' * (count > 1)}" if self.failed else "all exact"
            where = f" on {self.device}" if self.device else ""
            kernels = f" ({', '.join(self.kernels)})" if self.kernels else ""
            lines.append(f"{self.cases} cases{where}{kernels}, {self.seconds:.0f} s: {verdict}")
        return "\n".join(lines)

    def json(self) -> dict[str, Any]:
        return {
            "ok": not self.status,
            "error": self.error or None,
            "device": self.device or None,
            "kernels": self.kernels,
            "cases": self.cases,
            "seconds": self.seconds,
            "assumed": self.assumed,
            "checks": [
                vars(check) | ({"message": self.error} if check.status == "error" else {})
                for check in self.checks
            ],
            "mismatches": self.mismatches,
        }

    @property
    def status(self) -> int:
        """Of the command."""
        return 2 if self.error else int(self.failed)

    def suite(self) -> ElementTree.Element:
        checks = list(self.checks)
        if self.error and all(check.status != "error" for check in checks):
            checks.append(Check("the shader can be used"))
        tags = {"failed": "failure", "error": "error", "skipped": "skipped"}
        suite = ElementTree.Element(
            "testsuite", name=self.subject, tests=str(len(checks)), time=f"{self.seconds:.3f}"
        )
        for status, total in zip(tags, ("failures", "errors", "skipped"), strict=True):
            suite.set(total, str(sum(check.status == status for check in checks)))
        for check in checks:
            case = ElementTree.SubElement(
                suite, "testcase", classname=self.subject, name=check.name
            )
            case.set("time", f"{check.seconds:.3f}")
            if tag := tags.get(check.status):
                text = self.error if check.status == "error" else check.message
                ElementTree.SubElement(case, tag, message=text.partition("\n")[0]).text = text
        ElementTree.SubElement(suite, "system-out").text = "\n".join(self.assumed)
        return suite


def junit_of(reports: list[Report]) -> bytes:
    root = ElementTree.Element("testsuites")
    root.extend(report.suite() for report in reports)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
