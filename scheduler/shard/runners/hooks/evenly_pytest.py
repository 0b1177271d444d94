"""Runs inside the user's pytest, so it keeps to what Python 3.9 and pytest 7 have."""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from pathlib import Path

import pytest

# Marks of pytest-dependency, pytest-depends and pytest-order: such tests need their neighbours.
DEPENDENT = {"dependency", "depends", "order", "incremental"}

LISTING = os.environ.get("EVENLY_LISTING")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if LISTING:
        config.option.xmlpath = None  # A listing must leave no report, and replace none.


def pytest_collection_finish(session: pytest.Session) -> None:
    if not LISTING:
        return
    given = vars(session.config.known_args_namespace)
    workers = getattr(session.config.option, "evenly_workers", None)
    listing = {
        "tests": {item.nodeid: _marks(item) for item in session.items},
        "workers": workers if isinstance(workers, int) and workers > 0 else None,
        "dist": given.get("dist"),
    }
    Path(LISTING).write_text(json.dumps(listing))


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, None]:
    # xdist is about to turn `auto` into this machine's cores, on which no plan may depend.
    config.option.evenly_workers = getattr(config.option, "numprocesses", None)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(
    session: pytest.Session, config: pytest.Config, items: list[pytest.Item]
) -> Generator[None, object, None]:
    yield  # Every other filter has its say first.
    if LISTING:
        return
    selection = json.loads(Path(os.environ["EVENLY_SELECTION"]).read_text())
    share = set(selection["share"])
    ids = [_listed_id(item) for item in items]
    changed = share.union(selection["others"]).symmetric_difference(ids)
    if changed:
        items.clear()
        _refuse(session, sorted(changed))
        return
    dropped = [item for item, id in zip(items, ids) if id not in share]  # noqa: B905
    items[:] = [item for item, id in zip(items, ids) if id in share]  # noqa: B905
    config.hook.pytest_deselected(items=dropped)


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
