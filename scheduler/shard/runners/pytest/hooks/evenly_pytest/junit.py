"""pytest's JUnit report, if the command asks for one."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import pytest


def plugins_of_class(config: pytest.Config, name: str) -> list[Any]:
    """Finds plugins that are registered without a name."""
    return [each for each in config.pluginmanager.get_plugins() if type(each).__name__ == name]


class JUnit:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config

    @property
    def _writers(self) -> list[Any]:
        return plugins_of_class(self.config, "LogXML")

    def note_path(self, report_list: Path) -> None:
        for writer in self._writers:
            with report_list.open("ab") as file:
                file.write(os.fsencode(writer.logfile) + b"\n")

    def add_property(self, name: str, value: str) -> None:
        """It is a property of the suite, because strict schemas allow none on a case."""
        for writer in self._writers:
            writer.add_global_property(name, value)

    def discount_subtest(self, report: pytest.TestReport) -> None:
        """pytest adds a subtest's time to its test's, which already includes it."""
        for writer in self._writers:
            writer.node_reporter(report).duration -= report.duration

    def drop_open_case(self, worker: object) -> None:
        """Forgets the test that one of xdist's workers began, or it would be a nameless case."""
        for writer in self._writers:
            for key in [key for key in writer.node_reporters if key[1] is worker]:
                writer.node_reporters_ordered.remove(writer.node_reporters.pop(key))

    def cancel(self) -> None:
        for writer in self._writers:
            writer.logfile = os.devnull
