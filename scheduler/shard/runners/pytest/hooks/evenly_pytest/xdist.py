"""Carries messages between Evenly and xdist's workers, along xdist's own connections."""

from __future__ import annotations

from _thread import start_new_thread
from collections import Counter
from collections.abc import Callable, Generator
from functools import partial
from typing import Any

import pytest

from .channel import Message, decode, encode
from .junit import plugins_of_class
from .listing import Settings
from .scheduler import Scheduler, send_batch
from .share import Share


class ControllerChannel:
    """A worker's end. Messages travel as JSON, which is much quicker than xdist's own format."""

    def __init__(self, config: pytest.Config) -> None:
        [self.interactor] = plugins_of_class(config, "WorkerInteractor")
        self.positions: dict[pytest.Item, int] = {}
        config.pluginmanager.register(self)

    def begin(self, listing: Message, workers: int, live: bool) -> Message:
        self.send({"event": "listed", "listing": listing})
        return self.receive()

    def send(self, message: Message) -> None:
        self.interactor.channel.send(encode(message))

    def receive(self) -> Message:
        try:
            command = self.interactor.channel.receive()
        except EOFError:
            command = None
        # The only other command is xdist's, to shut down.
        stop = {"units": [], "last": True, "dealt": False}
        return decode(command) if isinstance(command, str) else stop

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, None]:
        """xdist checks each report against the position that its own loop would have noted."""
        if not self.positions:
            self.positions = {each: index for index, each in enumerate(item.session.items)}
        self.interactor.item_index = self.positions[item]
        yield


class Controller:
    """Other threads only pass work to xdist's event loop, so nothing here needs a lock."""

    def __init__(self, config: pytest.Config, settings: Settings, share: Share) -> None:
        self.config, self.settings, self.share = config, settings, share
        self.scheduler: Scheduler | None = None
        self.listings: dict[Any, Message] = {}
        self.first_batch: Message | None = None
        self.started: dict[Any, str] = {}
        """The test that each worker started last."""
        self.endings: Counter[str] = Counter()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        [self.xdist] = plugins_of_class(self.config, "DSession")
        self.xdist.worker_evenly = lambda call: call()  # The loop finds its handlers by name.

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput["evenly"] = tuple(self.settings)
        xdists_own = node.process_from_remote

        def process(event: object) -> None:
            if isinstance(event, str):
                self._in_loop(self._on_message, node, event)
            else:
                xdists_own(event)

        node.process_from_remote = process

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_make_scheduler(self) -> Scheduler | None:
        if self.settings.dealt:
            self.scheduler = Scheduler(self.config, self.xdist, self.share)
        return self.scheduler

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, node: Any) -> None:
        if node not in self.listings:  # Its collection was cut short.
            self.xdist.triggershutdown()

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        if not self.first_batch:
            self.listings.pop(node, None)
        if error and self.scheduler:
            self.scheduler.dead.add(node)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.when == "???" and report.failed:  # xdist's report of a crash.
            test = self.started.get(report.node, report.nodeid)
            self.share.send({"event": "ended", "test": test, "status": "failed"})

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """xdist gives up if too many workers die, and may do so without failing any test."""
        if self.first_batch and self.scheduler and not self.scheduler.tests_finished:
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    def _in_loop(self, function: Callable[..., object], *arguments: object) -> None:
        self.xdist.queue.put(("evenly", {"call": partial(function, *arguments)}))

    def _on_message(self, node: Any, text: str) -> None:
        message = decode(text)
        if message["event"] == "listed":
            self._on_listing(node, message["listing"])
            return
        if message["event"] == "started":
            self.started[node] = message["test"]
        if self.scheduler:
            self.scheduler.observe(node, message)
        elif self.settings.dist == "each" and not self._is_first_or_last(message):
            return
        self.share.send(message)

    def _is_first_or_last(self, message: Message) -> bool:
        """Every worker runs each test. It starts with the first, and passes with the last."""
        if message.get("status") == "failed" or message["event"] == "started":
            return True
        self.endings[message["test"]] += 1
        return self.endings[message["test"]] == len(self.xdist.nodemanager.specs)

    def _on_listing(self, node: Any, listing: Message) -> None:
        self.listings[node] = listing
        workers = len(self.xdist.nodemanager.specs)
        if self.first_batch:  # This worker replaces one that died.
            send_batch(node, self.first_batch)
        elif len(self.listings) == workers and not self.xdist.shuttingdown:
            if self._listings_agree(node):
                self._begin(listing, workers)
            else:
                self.xdist.triggershutdown()

    def _listings_agree(self, last: Any) -> bool:
        """xdist compares only the tests that are left after Evenly has chosen."""
        from xdist.report import report_collection_diff  # type: ignore[import-untyped]

        for node, listing in self.listings.items():
            ids = list(listing["tests"]), list(self.listings[last]["tests"])
            if text := report_collection_diff(*ids, node.gateway.id, last.gateway.id):
                report = pytest.CollectReport(node.gateway.id, "failed", text, [])
                self.config.hook.pytest_collectreport(report=report)
                return False
        return True

    def _begin(self, listing: Message, workers: int) -> None:
        try:
            batch = self.share.begin(listing, workers, live=bool(self.scheduler))
        except BaseException:
            self.xdist.triggershutdown()
            raise
        self.first_batch = batch
        if self.scheduler:
            self.scheduler.begin(listing, batch)
            self.first_batch = {**batch, "dealt": True}
            if not batch["last"]:
                # gevent may have turned `threading` into greenlets, which cannot wait like this.
                start_new_thread(self._pass_on_batches, (self.scheduler,))
        for node in self.listings:
            send_batch(node, self.first_batch)

    def _pass_on_batches(self, scheduler: Scheduler) -> None:
        try:
            while not (batch := self.share.receive())["last"]:
                self._in_loop(scheduler.add, batch)
            self._in_loop(scheduler.add, batch)
        except pytest.UsageError as error:
            self._in_loop(setattr, self.xdist, "shouldstop", str(error))
