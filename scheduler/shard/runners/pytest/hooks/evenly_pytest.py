"""Lists or selects tests inside the user's pytest, so it uses only Python 3.9 and pytest 7."""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from pathlib import Path

import pytest
from evenly_channel import Channel
from evenly_listing import listing
from evenly_share import Share

# The options by which pytest-split, pytest-shard and pytest-test-groups count their shards.
SPLITTERS = ("--splits", "--num-shards", "--test-group-count")


def pytest_addoption(parser: pytest.Parser) -> None:
    # These are options because tox passes arguments on, but drops most variables.
    parser.addoption("--evenly-listing", help="Write the collected tests to this file.")
    parser.addoption("--evenly-address", help="Run the tests that Evenly gives at this address.")
    parser.addoption("--evenly-reports", help="Note the JUnit report's path in this file.")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if config.option.evenly_listing:
        config.option.xmlpath = None  # A listing must not write or replace a report.
    for option in SPLITTERS:
        if (config.getoption(option, None) or 1) > 1:
            raise pytest.UsageError(
                f"Take {option} out of the command, addopts and PYTEST_ADDOPTS: "
                "Evenly splits the tests."
            )
    if config.option.evenly_address:
        channel = Channel(config.option.evenly_address)
        config.add_cleanup(channel.close)
        config.pluginmanager.register(Share(channel))


def pytest_sessionstart(session: pytest.Session) -> None:
    noted = session.config.option.evenly_reports
    for plugin in session.config.pluginmanager.get_plugins():
        if noted and type(plugin).__name__ == "LogXML":
            with Path(noted).open("ab") as file:
                file.write(os.fsencode(plugin.logfile) + b"\n")


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, None]:
    # xdist is about to replace `auto` with this machine's core count, which a plan must not use.
    config.option.evenly_workers = getattr(config.option, "numprocesses", None)
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    if path := session.config.option.evenly_listing:
        Path(path).write_text(json.dumps(listing(session)))
