"""Finds out whether a plugin or a conftest needs the tests to run in some order."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from itertools import groupby

import pytest
from _pytest.fixtures import reorder_items

# With these options, pytest or a plugin orders the tests, but no test may rely on that order.
SHUFFLING = ("failedfirst", "newfirst", "randomly_reorganize", "random_order_enabled", "reverse")
TRANSACTIONAL_FIXTURES = {"transactional_db", "live_server"}


class Order:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.collected: list[pytest.Item] = []
        config.pluginmanager.register(self)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.collected.append(item)

    def stages(self, items: Sequence[pytest.Item]) -> tuple[list[int], bool]:
        """Each test's stage, and whether Evenly is free to choose the order of the tests."""
        shuffled = any(map(vars(self.config.option).get, SHUFFLING))
        moved = set() if shuffled else self._moved_back(items)
        marks = [self._order_mark(item) for item in items]
        # A transactional test empties the database, including what Django's migrations put there.
        first_transactional = next(filter(_is_transactional, items), None) if _django() else None
        stages = [0] * len(items)
        for index, item in enumerate(items[1:], 1):
            begins = (
                item is first_transactional
                or marks[index] != marks[index - 1]
                or (item in moved and item.path != items[index - 1].path)
            )
            stages[index] = stages[index - 1] + begins
        # pytest leaves a file and returns to it when that saves setting a fixture up again.
        visits = [path for path, _ in groupby(item.path for item in items)]
        ordered = shuffled or moved or any(stages) or len(visits) > len(set(visits))
        return stages, not ordered and getattr(self.config.option, "loadscopereorder", True)

    def _moved_back(self, items: Sequence[pytest.Item]) -> set[pytest.Item]:
        """The tests that now follow a test that they would usually come before."""
        if not _descents(items, self.collected):
            return set()
        usual = list(self.collected)
        if _django():
            sys.modules["pytest_django.plugin"].pytest_collection_modifyitems(usual)
        return _descents(items, reorder_items(usual))

    def _order_mark(self, item: pytest.Item) -> object:
        """pytest-order's mark, if it orders tests across files."""
        if getattr(self.config.option, "order_scope", "absent") not in (None, "session"):
            return None
        mark = item.get_closest_marker("order")
        return mark and (mark.args, mark.kwargs)


def _descents(items: Sequence[pytest.Item], usual: Sequence[pytest.Item]) -> set[pytest.Item]:
    positions = {item: position for position, item in enumerate(usual)}
    known = [item for item in items if item in positions]
    return {item for i, item in enumerate(known[1:]) if positions[item] < positions[known[i]]}


def _django() -> bool:
    plugin = sys.modules.get("pytest_django.plugin")
    return bool(plugin and plugin.django_settings_is_configured())


def _is_transactional(item: pytest.Item) -> bool:
    django, cls = sys.modules.get("django.test"), getattr(item, "cls", None)
    if django and cls and issubclass(cls, django.TransactionTestCase):
        return not issubclass(cls, django.TestCase)
    mark = item.get_closest_marker("django_db")
    flags = (
        [*mark.args[:2], *map(mark.kwargs.get, ("transaction", "reset_sequences"))] if mark else []
    )
    return any(flags) or not TRANSACTIONAL_FIXTURES.isdisjoint(getattr(item, "fixturenames", ()))
