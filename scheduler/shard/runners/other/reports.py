"""Cucumber's JSON report, because its JUnit XML does not name the feature files."""

from typing import Any

from scheduler.shard.model.observation import Observation, Status, add_up, total
from scheduler.shard.runners.common.json_format import JsonFormat, checked_seconds

NANOSECOND = 1e-9


def _is_cucumber_report(report: Any) -> bool:
    first = report[0] if isinstance(report, list) and report else None
    return isinstance(first, dict) and {"uri", "keyword"} <= first.keys()


def _read(report: Any) -> list[Observation]:
    return add_up(
        _scenario(feature["uri"].removeprefix("file:"), scenario)
        for feature in report
        for scenario in feature.get("elements", [])
    )


def _scenario(file: str, scenario: Any) -> Observation:
    test = f"{file}::{scenario['name'].strip() or scenario['keyword']}"
    steps = [step for part in ("before", "steps", "after") for step in scenario.get(part, [])]
    results = [step.get("result", {}) for step in steps]
    seconds = total(checked_seconds(each.get("duration", 0) * NANOSECOND, test) for each in results)
    words = {each.get("status", "skipped") for each in results}
    if words - {"passed", "skipped"}:  # Cucumber fails on an undefined or a pending step too.
        return Observation(test, seconds, Status.FAILED)
    return Observation(test, seconds, Status.PASSED if words == {"passed"} else Status.SKIPPED)


JSON_REPORT = JsonFormat("a Cucumber report", _is_cucumber_report, _read)
