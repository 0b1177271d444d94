"""The units that wait for one of xdist's workers, in the order in which they should start."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Container, Iterable
from itertools import groupby

from .channel import Message

Unit = list[str]


def file_of(id: str) -> str:
    return id.partition("::")[0]


class Units:
    def __init__(self, listing: Message, largest_first: bool) -> None:
        self.facts: dict[str, Message] = {}
        self.positions: dict[str, int] = {}
        for position, (id, facts) in enumerate(listing["tests"].items()):
            self.facts[id], self.positions[id] = facts, position
            self.facts.setdefault(file_of(id), facts)
            self.positions.setdefault(file_of(id), position)
        self.reorderable, self.largest_first = listing["reorderable"], largest_first
        self.with_fixtures = {file_of(id) for id, f in self.facts.items() if "fixtures" in f}
        self.runs: deque[deque[Unit]] = deque()
        """Each run has units of one file and one stage."""
        self.count = 0

    def add(self, ids: Iterable[str]) -> None:
        for key, units in groupby(self._in_order(ids), self._key):
            run = deque(units)
            self.count += len(run)
            if self.runs and self._key(self.runs[-1][0]) == key:
                self.runs[-1].extend(run)
            else:
                self.runs.append(self._kept_in_order(run))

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

    def _kept_in_order(self, run: deque[Unit]) -> deque[Unit]:
        """In another order, a worker could leave a class and return, or tests miss their turn."""
        first = run[0][0]
        if file_of(first) in self.with_fixtures or any(
            "whole file" in self.facts[u[0]] for u in run
        ):
            return deque(sorted(run, key=lambda unit: self.positions[unit[0]]))
        return run
