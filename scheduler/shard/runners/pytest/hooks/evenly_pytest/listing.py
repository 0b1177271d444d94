"""Describes the collected tests, for the adapter to make a suite of."""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import pytest

from .channel import Message, decode, encode, file_of
from .order import Order
from .ties import ties, unit_of, xdist_group


class Settings(NamedTuple):
    """How xdist is used. Its workers cannot see that in their own options."""

    dist: str | None
    workers: int | None
    """The number in the command, if it is the same on every machine."""
    dealt: bool
    """Whether Evenly's scheduler hands out the tests. It does not replace the user's own."""

    @classmethod
    def of(cls, config: pytest.Config) -> Settings:
        options = config.option
        if getattr(options, "dist", "no") == "no" or not options.tx:
            return cls(None, None, dealt=False)
        schedulers = config.hook.pytest_xdist_make_scheduler.get_hookimpls()
        workers = options.evenly_workers if isinstance(options.evenly_workers, int) else None
        return cls(options.dist, workers, dealt=options.dist != "each" and not schedulers)


class Listing:
    def __init__(self, config: pytest.Config, settings: Settings) -> None:
        self.config, self.settings = config, settings
        self.order = Order(config)
        self.items: dict[str, list[pytest.Item]] = defaultdict(list)
        """The items for each id, and for each file."""
        self.positions: dict[pytest.Item, int] = {}

    def is_complete(self, session: pytest.Session) -> bool:
        """Whether the plain command would now run the tests. xdist does so despite errors."""
        if sys.exc_info()[0]:  # pytest also finishes a collection that was cut short.
            return False
        goes_on = self.config.option.continue_on_collection_errors or self.settings.dist
        return bool(goes_on or not session.testsfailed)

    def describe(self, session: pytest.Session) -> Message:
        tests = {}
        stages, is_free = self.order.stages(session.items)
        for position, item in enumerate(session.items):
            id = self._id(item)
            self.positions[item] = position
            for name in {id, file_of(id)}:
                self.items[name].append(item)
            facts = {
                **ties(item),
                "unit": unit_of(item, id, self.settings.dist),
                "stage": stages[position],
                "fixtures": self.settings.dealt and _has_file_fixtures(item),
            }
            tests[id] = {key: value for key, value in facts.items() if value}
        seed = None if sys.flags.ignore_environment else os.environ.get("PYTHONHASHSEED")
        return {
            "tests": tests,
            "workers": self.settings.workers,
            "compared": bool(self.settings.dist) and self.settings.workers != 1,
            "reorderable": self.settings.dealt and is_free,
            "root": str(self.config.rootpath),
            "hash_seed": seed,
        }

    def items_of(self, id: str) -> list[pytest.Item]:
        if id not in self.items:
            raise pytest.UsageError(f"This worker has not collected {id!r}, so it cannot run it.")
        return self.items[id]

    def in_order(self, tests: Iterable[list[pytest.Item]]) -> list[pytest.Item]:
        return sorted(chain.from_iterable(tests), key=self.positions.__getitem__)

    def _id(self, item: pytest.Item) -> str:
        """Under `--dist loadgroup`, the workers of xdist before 3.9 add `@group` to an id."""
        group = self.settings.dist == "loadgroup" and xdist_group(item)
        return item.nodeid.removesuffix(f"@{group}") if group else item.nodeid


class ListOnly:
    """Writes the listing to a file, for a command that runs no tests."""

    def __init__(self, config: pytest.Config, listing: Listing) -> None:
        self.listing = listing
        self.written = False
        config.option.xmlpath = None  # A listing must not write or replace a report.
        config.option.update_snapshots = False  # syrupy would delete them all, as none is used.
        only = config.option.evenly_only
        self.only = {Path(file) for file in decode(Path(only).read_text())} if only else None

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        if self.only is None or collection_path in self.only:
            return None
        return (collection_path.is_file() and collection_path.name != "__init__.py") or None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        if self.listing.is_complete(session) and (session.items or self.only):
            text = encode(self.listing.describe(session))
            Path(session.config.option.evenly_listing).write_text(text)
            self.written = True

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.written:
            session.exitstatus = pytest.ExitCode.OK


def _has_file_fixtures(item: pytest.Item) -> bool:
    fixtures = getattr(getattr(item, "_fixtureinfo", None), "name2fixturedefs", {})
    return any(each[-1].scope in ("module", "class") for each in fixtures.values() if each)
