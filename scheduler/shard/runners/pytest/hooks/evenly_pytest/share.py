"""This machine's part of the run, as pytest's main process sees it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest

from .channel import Channel, Message, connect, file_of
from .junit import JUnit
from .snapshots import judge_only_whole_files


class Share:
    """The channel to Evenly. It also keeps pytest's reports true to the tests that run here."""

    channel: Channel

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.junit = JUnit(config)
        self.listed: list[str] = []
        self.ended: set[str] = set()
        config.pluginmanager.register(self)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.session = session
        self.junit.note_path(Path(self.config.option.evenly_reports))
        judge_only_whole_files(self.config, self._whole_files)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "context"):
            self.junit.discount_subtest(report)

    def begin(self, listing: Message, workers: int, live: bool) -> Message:
        """Sends the listing, and returns the first batch."""
        self.listed = list(listing["tests"])
        self.channel = connect(self.config, self.listed)
        self.send({"event": "listed", "listing": listing, "workers": workers, "live": live})
        batch = self.receive()
        terminal: Any = self.config.pluginmanager.get_plugin("terminalreporter")
        if not batch["last"] and terminal and terminal._show_progress_info:
            terminal._show_progress_info = "count"  # A percentage would never reach 100.
        if batch["last"] and not batch["units"] and self.listed and not self.session.testsfailed:
            self.junit.cancel()
            pytest.exit("This machine has no tests to run.", pytest.ExitCode.OK)
        return batch

    def send(self, message: Message) -> None:
        if message["event"] == "ended":
            self.ended.add(message["test"])
        for name, seconds in message.pop("properties", ()):
            self.junit.add_property(name, f"{seconds:.3f}")
        self.channel.send(message)

    def receive(self) -> Message:
        return self.channel.receive()

    def _whole_files(self) -> set[Path]:
        """The files whose tests have all run here."""
        files = set(map(file_of, self.listed))
        parts = {file_of(test) for test in self.listed if test not in self.ended}
        return {self.config.rootpath / file for file in (files - parts) | (files & self.ended)}
