"""Runs the tests that Evenly gives, in the process that collected them."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Generator
from copy import copy
from typing import Any

import pytest
from evenly_listing import listed_id, listing


class Share:
    def __init__(self, channel: Any) -> None:
        self.channel = channel
        self.items: dict[str, list[pytest.Item]] = defaultdict(list)
        self.waiting: deque[pytest.Item] = deque()
        self.live = self.last = False
        self.reports: list[pytest.TestReport] = []

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if session.testsfailed and not session.config.option.continue_on_collection_errors:
            return
        for item in session.items:
            self.items[listed_id(item)].append(item)
        self.channel.send(
            {"event": "listed", "listing": listing(session), "workers": 1, "live": True}
        )
        self._receive()
        self.live = not self.last
        if self.last:
            given = set(self.waiting)
            dropped = [item for item in session.items if item not in given]
            session.items[:] = [item for item in session.items if item in given]
            session.config.hook.pytest_deselected(items=dropped)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if not self.live:
            return None
        item = self._next()
        while item:
            known = self.waiting or self.last
            following = self._next() if known else copy(item)
            session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            if session.shouldfail:
                raise session.Failed(session.shouldfail)
            if session.shouldstop:
                raise session.Interrupted(session.shouldstop)
            if not known:
                following = self._next()
                self._tear_down(item, following)
            item = following
        return True

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.channel.send({"event": "started", "test": item.nodeid})
        self.reports = []
        if not (yield).excinfo:
            self._end(item)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, Any, None]:
        if self.items and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK
        yield
        self.channel.send({"event": "finished"})

    def _end(self, item: pytest.Item) -> None:
        outcomes = {report.outcome for report in self.reports}
        status = next((each for each in ("failed", "skipped") if each in outcomes), "passed")
        seconds = sum(report.duration for report in self.reports)
        self.channel.send(
            {"event": "ended", "test": item.nodeid, "status": status, "seconds": seconds}
        )

    def _tear_down(self, item: pytest.Item, following: pytest.Item | None) -> None:
        state = item.session._setupstate
        call = pytest.CallInfo.from_call(lambda: state.teardown_exact(following), "teardown")
        if call.excinfo:
            report = item.ihook.pytest_runtest_makereport(item=item, call=call)
            item.ihook.pytest_runtest_logreport(report=report)
            self._end(item)

    def _next(self) -> pytest.Item | None:
        while not self.waiting and not self.last:
            self._receive()
        return self.waiting.popleft() if self.waiting else None

    def _receive(self) -> None:
        batch = self.channel.receive()
        self.last = batch["last"]
        self.waiting.extend(
            item for unit in batch["units"] for id in unit for item in self.items[id]
        )
