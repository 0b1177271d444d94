"""The units that wait for one of xdist's workers, in the order in which they should start."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Container, Iterable
from itertools import groupby

from .channel import Message, file_of

Unit = list[str]


class Units:
    def __init__(self, largest_first: bool) -> None:
        self.largest_first, self.reorderable = largest_first, False
        self.facts: dict[str, Message] = {}
        self.positions: dict[str, int] = {}
        self.with_fixtures: set[str] = set()
        self.fixed: set[str] = set()
        """In another order, these files' tests could repeat a class's set-up or miss their turn."""
        self.runs: deque[deque[Unit]] = deque()
        """Each run has units of one file and one stage."""
        self.count = 0

    def describe(self, listing: Message) -> None:
        self.reorderable = listing["reorderable"]
        for position, (id, facts) in enumerate(listing["tests"].items()):
            file = file_of(id)
            for name in (id, file):  # A file may be given whole.
                self.facts.setdefault(name, facts)
                self.positions.setdefault(name, position)
            if "fixtures" in facts:
                self.with_fixtures.add(file)
            if facts.keys() & {"fixtures", "whole file", "step"}:
                self.fixed.add(file)

    def add(self, ids: Iterable[str]) -> None:
        for key, units in groupby(self._in_order(ids), self._key):
            run = list(units)
            if key[0] in self.fixed:
                run.sort(key=lambda unit: self.positions[unit[0]])
            if not self.runs or self._key(self.runs[-1][0]) != key:
                self.runs.append(deque())
            self.runs[-1].extend(run)
            self.count += len(run)

    def put_back(self, units: list[Unit]) -> None:
        self.runs.extendleft(deque([unit]) for unit in reversed(units))
        self.count += len(units)

    def take(self, own_file: str, open_files: Container[str]) -> Unit:
        """The next unit for a worker, which repeats as few fixtures as it can.

        A file with fixtures is left to the worker that has it open, while there is other work.
        """
        chosen, stage = 0, self._key(self.runs[0][0])[1]
        for index, run in enumerate(self.runs):
            file, its_stage = self._key(run[0])
            if its_stage != stage:
                break
            if file == own_file or file not in open_files or file not in self.with_fixtures:
                chosen = index
                break
        run = self.runs[chosen]
        unit = run.popleft()
        if not run:
            del self.runs[chosen]
        self.count -= 1
        return unit

    def _key(self, unit: Unit) -> tuple[str, int]:
        return file_of(unit[0]), self.facts[unit[0]].get("stage", 0)

    def _in_order(self, ids: Iterable[str]) -> list[Unit]:
        units = defaultdict(list)
        for id in ids if self.reorderable else sorted(ids, key=self.positions.__getitem__):
            units[self.facts[id].get("unit", id)].append(id)
        if self.reorderable or not self.largest_first:
            return list(units.values())
        return sorted(units.values(), key=lambda unit: (self._key(unit)[1], -len(unit)))
