"""Prints what `go test` would have printed, had Evenly not added `-json` to learn the outcomes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scheduler.errors import InputError
from scheduler.shard.runners.go.events import ENDINGS, Event, parse_event

STDOUT, STDERR = 1, 2
PROGRESS = re.compile(r"=== (RUN|PAUSE|CONT|NAME|ATTR|ARTIFACTS) ")
VERDICT = re.compile(r"\s*--- (PASS|FAIL|SKIP): ")
INDENT = "    "
ONLY_IF_VERBOSE = re.compile(f"{PROGRESS.pattern}|{VERDICT.pattern}|{INDENT}")
"""Of a test that passes, Go shows only what it prints itself, and not what it logs."""


class Style(NamedTuple):
    is_verbose: bool
    names_packages: bool
    """Go says more about a package that passes if the command names none."""
    runs_benchmarks: bool


def plain_output(lines: Iterable[bytes], style: Style) -> Iterator[tuple[int, bytes]]:
    """Each piece of text with its file descriptor. A package is printed when it has ended."""
    running: dict[str, list[Event]] = defaultdict(list)
    has_failed = False
    for line in lines:
        try:
            event = parse_event(line.decode(errors="replace"))
        except InputError:
            event = None
        if event is None:
            yield STDOUT, line
        elif not event.package:
            yield STDERR, event.output.encode()
        else:
            running[event.package].append(event)
            if event.action in ENDINGS and not event.test:
                has_failed |= event.action == "fail"
                yield STDOUT, "".join(_package(running.pop(event.package), style)).encode()
    for events in running.values():
        yield STDOUT, "".join(event.output for event in events).encode()
    if has_failed and style.names_packages:
        yield STDOUT, b"FAIL\n"


def _package(events: list[Event], style: Style) -> list[str]:
    printed = [event for event in events if event.output]
    if style.is_verbose or style.runs_benchmarks:
        return [event.output for event in printed]
    if events[-1].action != "fail" and style.names_packages:
        return [event.output for event in printed[-1:]]
    ended_well = {event.test for event in events if event.action in ("pass", "skip")}
    failed = {event.test for event in events if event.action == "fail"}
    blocks: dict[str | int, list[Event]] = defaultdict(list)
    for position, event in enumerate(printed):
        if event.test and (event.test in failed or event.test not in ended_well):
            blocks[event.test.partition("/")[0]].append(event)
        elif not (event.test and ONLY_IF_VERBOSE.match(event.output)):
            blocks[position].append(event)
    return [line for block in blocks.values() for line in _verdicts_first(block)]


def _verdicts_first(events: list[Event]) -> Iterator[str]:
    """Without -v, a test's log comes after its verdict, and a subtest is indented."""
    tests: dict[str, list[str]] = defaultdict(list)
    for event in events:
        tests[event.test] += [] if PROGRESS.match(event.output) else [event.output]
    for test, lines in tests.items():
        indent = INDENT * sum(test.startswith(f"{other}/") for other in tests)
        yield from (indent + line.lstrip() for line in lines if VERDICT.match(line))
        yield from (indent + line for line in lines if not VERDICT.match(line))
