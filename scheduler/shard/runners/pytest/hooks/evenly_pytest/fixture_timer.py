"""Times shared fixtures. pytest adds their time to whichever test runs first or last."""

from __future__ import annotations

import time
from collections.abc import Generator
from typing import Any

import pytest

SET_UP_KINDS = {"class": "file", "module": "file", "package": "session", "session": "session"}


class FixtureTimer:
    def __init__(self) -> None:
        self.clock = time.perf_counter  # freezegun replaces only the clocks that modules hold.
        self.spent: dict[str, float] = {}
        self.running: list[tuple[Any, float]] = []

    def take(self) -> dict[str, float]:
        """The seconds of each kind of set-up since the last call."""
        spent, self.spent = self.spent, {}
        return spent

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, object, None]:
        shared = fixturedef.scope in SET_UP_KINDS
        if shared:
            self._start(fixturedef)
        yield
        if shared:
            self._stop(fixturedef)
            # Finalizers run last to first, so this one starts the teardown.
            fixturedef.addfinalizer(lambda: self._start(fixturedef))

    def pytest_fixture_post_finalizer(self, fixturedef: Any) -> None:
        self._stop(fixturedef)

    def _start(self, fixture: Any) -> None:
        self.running.append((fixture, self.clock()))

    def _stop(self, fixture: Any) -> None:
        if self.running and self.running[-1][0] is fixture:
            _, started = self.running.pop()
            if not self.running:  # One fixture may ask for another while it runs.
                kind = SET_UP_KINDS[fixture.scope]
                self.spent[kind] = self.spent.get(kind, 0.0) + self.clock() - started
