"""How each spec ended. Cypress writes one JUnit report for each spec, which names its file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.runners.common.adapter import file_ids


class Result(NamedTuple):
    observation: Observation
    failures: int


def read_results(reports: Iterable[Path], project: Path) -> dict[str, Result]:
    """Leaves out a report that is damaged or is not Mocha's."""
    from defusedxml.ElementTree import ParseError, parse  # Listing the specs does not need it.

    results = {}
    for path in reports:
        with suppress(ParseError, KeyError, ValueError):
            root = parse(path).getroot()
            if root is None or (first := root.find("testsuite[@file]")) is None:
                continue
            [spec] = file_ids([str(project / first.attrib["file"])])
            cases = [{child.tag for child in case} for case in root.iter("testcase")]
            failures = sum(bool(tags & {"failure", "error"}) for tags in cases)
            ran = any("skipped" not in tags for tags in cases)
            status = Status.FAILED if failures else Status.PASSED if ran else Status.SKIPPED
            results[spec] = Result(Observation(spec, float(root.attrib["time"]), status), failures)
    return results
