"""The events that `go test -json` prints, a line each. gotestsum's `--jsonfile` has the same."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from math import nan
from statistics import median
from typing import Any, NamedTuple

from scheduler.errors import InputError
from scheduler.shard.model.observation import Status
from scheduler.shard.runners.common.json_format import checked_seconds

ENDINGS = {"pass": Status.PASSED, "fail": Status.FAILED, "skip": Status.SKIPPED}
# Before Go 1.24, a package that cannot be built gets this line of text in place of events.
NOT_BUILT = re.compile(r"FAIL\s+(\S+) \[(?:build|setup) failed\]\s*")
CACHED = re.compile(r"ok\s+\S+\s+\(cached\)")


class Event(NamedTuple):
    action: str
    package: str
    test: str = ""
    output: str = ""
    elapsed: float = nan
    time: float = nan


class Result(NamedTuple):
    """How a test or a subtest ended, with the time that Go gives it."""

    name: str
    status: Status
    seconds: float


@dataclass
class PackageRun:
    """One start of a package's test binary. gotestsum starts it again to rerun what failed."""

    package: str
    results: list[Result] = field(default_factory=list)
    status: Status = Status.FAILED
    """It stays "failed" if the report ends before the package does."""
    seconds: float = nan
    is_cached: bool = False
    clocked: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    """Each top-level test's part of the wall clock. Tests that run at once share that time."""
    build: float = 0.0
    """The time before its start in which no package was running, because it was being built."""


def parse_event(line: str) -> Event | None:
    """Returns None for other lines, such as Go's own messages."""
    if not_built := NOT_BUILT.fullmatch(line):
        return Event("fail", not_built[1], output=line)
    if not line.startswith('{"'):
        return None
    try:
        fields: Any = json.loads(line)
        texts = (str(fields.get(key, "")) for key in ("Action", "Package", "Test", "Output"))
        action, package, test, output = texts
        time = datetime.fromisoformat(fields["Time"]).timestamp() if "Time" in fields else nan
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"This event of Go's is cut short or damaged: {line:.100}") from None
    elapsed = checked_seconds(fields.get("Elapsed"), test or package)
    return Event(action, package, test, output, elapsed, time)


def package_runs(events: Iterable[Event]) -> list[PackageRun]:
    runs = list(_by_package(events))
    if runs[1:]:  # Nothing shows when the first build began, so it is taken to be like the others.
        runs[0].build = median(run.build for run in runs[1:])
    return runs


def _by_package(events: Iterable[Event]) -> Iterator[PackageRun]:
    """Sorts the events of packages that run side by side. Those of the build have no package."""
    running: dict[str, list[Event]] = {}
    builds: dict[str, float] = {}
    last_end = nan
    for event in (event for event in events if event.package):
        if event.package not in running:
            is_after_a_gap = not running and event.time > last_end
            builds[event.package] = event.time - last_end if is_after_a_gap else 0.0
        running.setdefault(event.package, []).append(event)
        if event.action in ENDINGS and not event.test:
            last_end = event.time
            yield _package_run(running.pop(event.package), builds[event.package])
    yield from (_package_run(rest, builds[package]) for package, rest in running.items())


def _package_run(events: list[Event], build: float) -> PackageRun:
    run = PackageRun(events[0].package, build=build)
    unfinished: dict[str, None] = {}
    active: set[str] = set()
    for before, event in zip([events[0], *events], events, strict=False):
        if event.time > before.time:
            for test in active:
                run.clocked[test] += (event.time - before.time) / len(active)
        if not event.test:
            run.is_cached |= bool(CACHED.match(event.output))
            if event.action in ENDINGS:
                run.status, run.seconds = ENDINGS[event.action], event.elapsed
        elif event.action in ("run", "cont"):
            unfinished[event.test] = None
            active |= set() if "/" in event.test else {event.test}
        elif event.action == "pause":  # If it never continues, it has not run.
            unfinished.pop(event.test, None)
            active.discard(event.test)
        elif event.action in ENDINGS:
            active.discard(event.test)
            unfinished.pop(event.test, None)
            run.results.append(Result(event.test, ENDINGS[event.action], event.elapsed))
    # These crashed or timed out. In a package that passed they are benchmarks, which never end.
    run.results += [Result(test, run.status, nan) for test in unfinished]
    return run
