"""Runs the tests that it is given, in the process that collected them."""

from __future__ import annotations

from collections import deque
from collections.abc import Generator
from copy import copy
from typing import Protocol

import pytest

from .channel import Channel, Message
from .listing import Listing
from .outcomes import Outcomes
from .snapshots import select_all
from .teardown import tear_down


class Source(Channel, Protocol):
    def begin(self, listing: Message, workers: int, live: bool) -> Message: ...


class Worker:
    """If the first batch is also the last, pytest's own loop runs it. Otherwise this one does.

    Under xdist the first batch only says which tests the machine has. If it has the key `dealt`,
    this worker's part of them follows in further batches.
    """

    def __init__(self, config: pytest.Config, listing: Listing, source: Source) -> None:
        self.listing, self.source = listing, source
        self.under_xdist = hasattr(config, "workerinput")
        self.outcomes = Outcomes(config, source)
        self.waiting: deque[pytest.Item] = deque()
        self.live = self.own_loop = self.given_all = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> Generator[None, object, None]:
        """At this point every filter has been applied, and xdist has not yet seen the tests."""
        if self.listing.is_complete(session):
            select_all(session)
            batch = self.source.begin(self.listing.describe(session), workers=1, live=True)
            self.live = not batch["last"]
            self.own_loop = self.live or "dealt" in batch
            self._take(batch)
            if not self.live:
                self._deselect_others(session)
            if "dealt" in batch:
                self.waiting.clear()
                self.given_all = not batch["dealt"]
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        if not self.own_loop or session.config.option.collectonly:
            return None
        try:
            item = self._next()
            while item:
                item = self._run(item)
        finally:
            if self.live:
                self._deselect_others(session)
        if session.shouldfail and not self.under_xdist:
            raise session.Failed(session.shouldfail)
        if session.shouldstop and not self.under_xdist:
            raise session.Interrupted(session.shouldstop)
        return True

    def _run(self, item: pytest.Item) -> pytest.Item | None:
        """Returns the next test, unless pytest must stop."""
        session = item.session
        is_known = bool(self.waiting or self.given_all)
        # The next test may come only after this one has ended. A twin stands in for it, so that
        # pytest keeps every shared fixture until then.
        following = self._next() if is_known else copy(item)
        session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        if not is_known:
            following = None if _must_stop(session) else self._next()
            self.outcomes.torn_down(item, failed=not tear_down(item, following))
        return None if _must_stop(session) else following

    def _next(self) -> pytest.Item | None:
        while not self.waiting and not self.given_all:
            self._take(self.source.receive())
        return self.waiting.popleft() if self.waiting else None

    def _take(self, batch: Message) -> None:
        given = {id: self.listing.items_of(id) for unit in batch["units"] for id in unit}
        for id, items in given.items():
            self.outcomes.expect(id, items)
        self.waiting.extend(self.listing.in_order(given.values()))
        self.given_all = batch["last"]

    def _deselect_others(self, session: pytest.Session) -> None:
        given = self.outcomes.tests
        others = [item for item in session.items if item not in given]
        session.items[:] = [item for item in session.items if item in given]
        if others:
            session.config.hook.pytest_deselected(items=others)


def _must_stop(session: pytest.Session) -> bool:
    return bool(session.shouldfail or session.shouldstop)
