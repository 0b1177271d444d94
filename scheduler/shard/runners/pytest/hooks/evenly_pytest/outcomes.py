"""Tells Evenly when each test starts, and how it ends."""

from __future__ import annotations

from collections.abc import Generator
from os import getpid
from typing import Any

import pytest

from .channel import Channel, Message
from .fixture_timer import FixtureTimer

SHORTEST = 0.001
"""A JUnit report shows no shorter time."""


class Test:
    """What Evenly gives by one id. That is one of pytest's items, or all those of a file."""

    def __init__(self, id: str, items: int) -> None:
        self.unfinished = items
        self.started = False
        self.ended: Message = {"event": "ended", "test": id, "status": "skipped", "seconds": 0.0}

    def add(self, key: str, amount: Any) -> None:
        self.ended[key] = self.ended[key] + amount if key in self.ended else amount


class Outcomes:
    def __init__(self, config: pytest.Config, channel: Channel) -> None:
        self.channel = channel
        self.worker = getattr(config, "workerinput", {}).get("workerid", "main")
        self.process = getpid()
        self.timer = FixtureTimer()
        self.tests: dict[pytest.Item, Test] = {}
        self.attempts: list[float] = []
        self.skipped = False
        config.pluginmanager.register(self.timer)
        config.pluginmanager.register(self)

    def expect(self, id: str, items: list[pytest.Item]) -> None:
        self.tests.update(dict.fromkeys(items, Test(id, len(items))))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        test = self.tests.get(item) or Test(item.nodeid, 1)
        if not test.started:
            test.started = True
            self._send({"event": "started", "test": test.ended["test"]})
        self.attempts = []
        failures, started = item.session.testsfailed, self.timer.clock()
        if (yield).excinfo:  # pytest is being stopped.
            return
        spent = self.timer.take()
        test.add("seconds", self.timer.clock() - started - sum(spent.values()))
        test.add("setup", spent.get("file", 0.0))
        test.add("properties", self._properties(spent, "set-up", item))
        if len(self.attempts) > 1:
            test.add("retries", len(self.attempts) - 1)
            test.add("retry_seconds", min(self.attempts[-1] - started, test.ended["seconds"]))
        if item.session.testsfailed > failures:
            test.ended["status"] = "failed"
        elif not self.skipped and test.ended["status"] == "skipped":
            test.ended["status"] = "passed"
        test.unfinished -= 1
        if test.unfinished <= 0:
            self._send(test.ended)

    def pytest_runtest_logstart(self) -> None:
        self.attempts.append(self.timer.clock())
        self.skipped = False

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # An expected failure has run, and only a subtest's report has a context.
        if report.skipped and not hasattr(report, "wasxfail") and not hasattr(report, "context"):
            self.skipped = True

    def torn_down(self, item: pytest.Item, failed: bool) -> None:
        """Reports a teardown that came after the test had ended."""
        id, spent = self.tests[item].ended["test"], self.timer.take()
        properties = self._properties(spent, "teardown", item)
        if properties:
            setup = spent.get("file", 0.0)
            self._send({"event": "torn down", "test": id, "setup": setup, "properties": properties})
        if failed:
            self._send({"event": "ended", "test": id, "status": "failed"})

    def _properties(self, spent: dict[str, float], step: str, item: pytest.Item) -> list[Any]:
        """These are for the JUnit report. `timings/read/fixture_times.py` reads them."""
        return [
            (f"{kind} {step} on {self.worker} in {item.nodeid}", seconds)
            for kind, seconds in spent.items()
            if seconds >= SHORTEST
        ]

    def _send(self, message: Message) -> None:
        if getpid() == self.process:  # A process that a test forked does not speak for pytest.
            self.channel.send({**message, "worker": self.worker})
