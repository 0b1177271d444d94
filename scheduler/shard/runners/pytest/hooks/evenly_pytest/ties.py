"""Finds the tests that must stay with others, on one machine or on one of xdist's workers."""

from __future__ import annotations

import dataclasses
import os
import re

import pytest
from _pytest.doctest import DoctestItem  # pytest exports it only from 7.2 on.

from .channel import file_of
from .snapshots import needs_whole_file

# Marks of pytest-dependency, pytest-depends and pytest-order. Such tests need others in the file.
DEPENDENT = {"dependency", "depends", "order", "incremental"}


def ties(item: pytest.Item) -> dict[str, bool]:
    parameters = getattr(getattr(item, "callspec", None), "params", {})
    numbered = bool(parameters) and _is_numbered(item, parameters)
    dependent = any(mark.name in DEPENDENT for mark in item.iter_markers())
    return {
        "whole file": dependent or needs_whole_file(item),
        "step": _may_be_a_step(item),
        "numbered": numbered,
        "unordered": numbered and any(map(_has_no_fixed_order, parameters.values())),
    }


def unit_of(item: pytest.Item, id: str, dist: str | None) -> str:
    """The name of the tests that `--dist` keeps on one worker, or "" if the test is alone."""
    if dist == "loadfile":
        return file_of(id)
    if dist == "loadscope":
        return id.partition("[")[0].rpartition("::")[0]
    group = xdist_group(item) if dist == "loadgroup" else ""
    return group and f"@{group}"


def xdist_group(item: pytest.Item) -> str:
    groups = {
        str(mark.args[0] if mark.args else mark.kwargs.get("name", "default"))
        for mark in item.iter_markers("xdist_group")
    }
    return "_".join(sorted(groups))


def _is_numbered(item: pytest.Item, parameters: dict[str, object]) -> bool:
    """Whether pytest put a position in the id.

    It writes `case3` for a value that has no text, and counts ids that would be equal from 0.
    """
    if any(re.search(rf"[\[-]{re.escape(name)}\d+[\]-]", item.name) for name in parameters):
        return True
    last = item.name.partition("[")[2].removesuffix("]").rpartition("-")[2]
    texts = (str(value) for value in parameters.values() if isinstance(value, (str, int, float)))
    return bool(re.search(r"\D0$", last)) and not any(text.endswith(last) for text in texts)


def _may_be_a_step(item: pytest.Item) -> bool:
    """Only the functions and doctests of a Python module are known to run alone.

    Plugins also collect the cells of a notebook or the examples of a page, which share state.
    """
    return not (isinstance(item, (pytest.Function, DoctestItem)) and item.path.suffix == ".py")


def _has_no_fixed_order(value: object) -> bool:
    """Whether such values can come in another order on another machine, whatever the hash seed.

    Each file system lists a folder in its own order. A set orders most objects by their address.
    """
    if isinstance(value, (tuple, frozenset)):
        return any(map(_has_no_fixed_order, value))
    if type(value).__hash__ is object.__hash__ or isinstance(value, os.PathLike):
        return True
    if dataclasses.is_dataclass(value) and type(value).__hash__ is not None:
        fields = (getattr(value, field.name, 0) for field in dataclasses.fields(value))
        return any(map(_has_no_fixed_order, fields))
    return False
