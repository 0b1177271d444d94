"""Keeps snapshot plugins from taking other machines' snapshots for unused ones."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest


def needs_whole_file(item: pytest.Item) -> bool:
    """Only a run of all of a file's tests shows which of its snapshots are unused."""
    if hasattr(item.config, "_syrupy") and "snapshot" in getattr(item, "fixturenames", ()):
        return True
    rewrites_source = getattr(item.config.option, "inline_snapshot", None)
    names = vars(getattr(item, "module", None) or object) if rewrites_source else {}
    return "snapshot" in names or "inline_snapshot" in names


def select_all(session: pytest.Session) -> None:
    """With only some tests selected, syrupy would overlook the snapshots of a deleted test."""
    if syrupy := getattr(session.config, "_syrupy", None):
        syrupy.select_items(session.items)


def judge_only_whole_files(config: pytest.Config, whole_files: Callable[[], set[Path]]) -> None:
    """syrupy fails the run for unused snapshots, and deletes them under `--snapshot-update`."""
    if "syrupy" not in sys.modules:
        return
    report = sys.modules["syrupy.report"].SnapshotReport
    find_unused = vars(report)["unused"]
    folder = getattr(config.option, "snapshot_dirname", "__snapshots__")

    def unused(self: Any) -> Any:
        everywhere = find_unused.__get__(self)
        if self.options is not config.option:  # A test has started a pytest in this process.
            return everywhere
        here, whole = type(everywhere)(), whole_files()
        for snapshots in everywhere:
            owner = _test_file(Path(snapshots.location), folder)
            if owner and (owner in whole or _was_deleted(owner)):
                here.add(snapshots)
        return here

    patch = pytest.MonkeyPatch()
    patch.setattr(report, "unused", property(unused))
    config.add_cleanup(patch.undo)


def _test_file(snapshots: Path, folder: str) -> Path | None:
    """`test_a.py` owns `__snapshots__/test_a.ambr` and the files in `__snapshots__/test_a/`."""
    for path in (snapshots.with_suffix(""), snapshots.parent):
        if path.parent.name == folder:
            return path.parent.with_name(f"{path.name}.py")
    return None


def _was_deleted(file: Path) -> bool:
    """Any other name may be one that an extension chose, for tests in any file."""
    return (file.match("test_*.py") or file.match("*_test.py")) and not file.exists()
