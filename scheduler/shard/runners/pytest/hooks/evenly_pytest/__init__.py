"""The plugin that Evenly loads into the user's pytest. It joins the other modules together.

They use only Python 3.9, pytest 7 and xdist 3. A `Worker` runs tests and a `Share` speaks to
Evenly. Under xdist they are in different processes, and a `Controller` stands between them.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Generator

import pytest

from .listing import Listing, ListOnly, Settings
from .share import Share
from .worker import Worker
from .xdist import Controller, ControllerChannel

# The options by which pytest-split, pytest-shard and pytest-test-groups count their shards.
SPLITTERS = ("--splits", "--num-shards", "--test-group-count")


def pytest_addoption(parser: pytest.Parser) -> None:
    # These are options, because a pytest that a test starts would inherit variables.
    parser.addoption("--evenly-listing", help="Write the collected tests to this file.")
    parser.addoption("--evenly-only", help="List only the files that this file names.")
    parser.addoption("--evenly-address", help="Run the tests that Evenly gives at this address.")
    parser.addoption("--evenly-reports", help="Note the JUnit report's path in this file.")


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None, object, None]:
    options = early_config.known_args_namespace
    if options.evenly_listing:
        options.cov_source = []  # pytest-cov would erase the data of a run that is under way.
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, None]:
    # xdist is about to replace `auto` with this machine's core count, which a plan must not use.
    config.option.evenly_workers = getattr(config.option, "numprocesses", None)
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    _require("Python", sys.version, (3, 9))
    _require("pytest", pytest.__version__, (7, 0))
    _refuse_splitters(config)
    register = config.pluginmanager.register
    if hasattr(config, "workerinput"):
        listing = Listing(config, Settings(*config.workerinput["evenly"]))
        register(Worker(config, listing, ControllerChannel(config)))
    elif config.option.evenly_listing:
        register(ListOnly(config, Listing(config, Settings.of(config))))
    elif (settings := Settings.of(config)).dist and not config.option.collectonly:
        _require("pytest-xdist", sys.modules["xdist"].__version__, (3, 0))
        register(Controller(config, settings, Share(config)))
        return  # The workers need the variable that is removed below.
    else:
        register(Worker(config, Listing(config, settings), Share(config)))
    if added := os.environ.pop("EVENLY_ADDOPTS", None):
        os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "").replace(added, "")


def _require(program: str, version: str, oldest: tuple[int, int]) -> None:
    major, minor = version.split(".")[:2]
    if (int(major), int(minor)) < oldest:
        raise pytest.UsageError(
            f"Evenly needs {program} {oldest[0]}.{oldest[1]} or later, and this is {major}.{minor}."
        )


def _refuse_splitters(config: pytest.Config) -> None:
    for option in SPLITTERS:
        if (config.getoption(option, None) or 1) > 1:
            raise pytest.UsageError(
                f"Take {option} out of the command, addopts and PYTEST_ADDOPTS: "
                "Evenly splits the tests."
            )
