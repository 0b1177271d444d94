"""Runs inside the user's pytest, so it keeps to what Python 3.9 and pytest 7 have."""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from pathlib import Path

import pytest

# Marks of pytest-dependency, pytest-depends and pytest-order: such tests need their neighbours.
DEPENDENT = {"dependency", "depends", "order", "incremental"}

# The options by which pytest-split, pytest-shard and pytest-test-groups count their shards.
SPLITTERS = ("--splits", "--num-shards", "--test-group-count")

LISTING = os.environ.get("EVENLY_LISTING")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if LISTING:
        config.option.xmlpath = None  # A listing must leave no report, and replace none.
    for option in SPLITTERS:
        if (config.getoption(option, None) or 1) > 1:
            raise pytest.UsageError(
                f"Take {option} out of the command, addopts and PYTEST_ADDOPTS: "
                "Evenly splits the tests."
            )


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, None]:
    # xdist is about to turn `auto` into this machine's cores, on which no plan may depend.
    config.option.evenly_workers = getattr(config.option, "numprocesses", None)
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    """By now every filter has had its say, and xdist has not yet seen the tests."""
    if LISTING:
        Path(LISTING).write_text(json.dumps(_listing(session)))
    else:
        _select(session, **json.loads(Path(os.environ["EVENLY_SELECTION"]).read_text()))


def _listing(session: pytest.Session) -> dict[str, object]:
    workers = session.config.option.evenly_workers
    return {
        "tests": {item.nodeid: _marks(item) for item in session.items},
        "workers": workers if isinstance(workers, int) and workers > 0 else None,
        "dist": getattr(session.config.option, "dist", None),
    }


def _select(session: pytest.Session, share: list[str], others: list[str]) -> None:
    changed = {*share, *others}.symmetric_difference(map(_listed_id, session.items))
    if changed:
        _refuse(session, sorted(changed))
    wanted = set() if changed else set(share)
    dropped = [item for item in session.items if _listed_id(item) not in wanted]
    session.items[:] = [item for item in session.items if _listed_id(item) in wanted]
    session.config.hook.pytest_deselected(items=dropped)


def _refuse(session: pytest.Session, changed: list[str]) -> None:
    """As a collection error, which xdist too shows, and which fails the run."""
    message = (
        f"pytest now collects other tests than it listed a moment ago, such as {changed[0]!r}, so "
        "Evenly cannot run each exactly once. Give parameters ids that stay the same."
    )
    report = pytest.CollectReport("evenly", "failed", message, [])
    session.config.hook.pytest_collectreport(report=report)


def _marks(item: pytest.Item) -> dict[str, object]:
    groups = {
        str(mark.args[0] if mark.args else mark.kwargs.get("name", "default"))
        for mark in item.iter_markers("xdist_group")
    }
    dependent = any(mark.name in DEPENDENT for mark in item.iter_markers())
    return {"group": "_".join(sorted(groups)), "dependent": dependent}


def _listed_id(item: pytest.Item) -> str:
    """Under `--dist loadgroup`, xdist's workers add `@group` to an id."""
    grouped = getattr(item.config.option, "loadgroup", False)
    if grouped and item.get_closest_marker("xdist_group"):
        return item.nodeid.removesuffix(f"@{_marks(item)['group']}")
    return item.nodeid
