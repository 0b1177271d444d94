"""Finds the slots that a row is about, by the time that it covers."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import accumulate

from scheduler.errors import InputError
from scheduler.oncall.model import Duty, Row, Slot
from scheduler.oncall.model.time import DAY, in_utc


class Lane:
    """The slots of one role of one rotation, in order."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self.slots, self.zone = slots, slots[0].zone
        self.days = [slot.day for slot in slots]
        self.starts = [slot.start for slot in slots]
        self.reach = list(accumulate((slot.end for slot in slots), max))

    def duties(self, row: Row) -> list[Duty]:
        span = row.span(self.zone)
        if span.end <= span.start if span else row.end and row.end < row.day(self.zone):
            raise InputError(f"This row does not end after its start, {row.start}. Correct one.")
        if span:
            start, end = span
            return [
                Duty(slot, max(slot.start, start), min(slot.end, end), row.person, row.place)
                for slot in self._under(start, end, row.shift)
            ]
        return [Duty(s, s.start, s.end, row.person, row.place) for s in self._starting(row)]

    def overhang(self, row: Row) -> Iterator[Row]:
        """The parts of a row that reach beyond the first slot and the last."""
        row = replace(row, notes=())
        if span := row.span(self.zone):
            if span.start < self.starts[0]:
                yield replace(row, end=self.starts[0])
            if span.end > self.reach[-1]:
                yield replace(row, start=self.reach[-1])
        elif row.end:
            after = max(self.days[-1] + DAY, self.reach[-1].astimezone(self.zone).date())
            if row.day(self.zone) < self.days[0]:
                yield replace(row, end=self.days[0] - DAY)
            if row.end >= after:
                yield replace(row, start=after)

    def _under(self, start: datetime, end: datetime, shift: str | None) -> list[Slot]:
        near = self.slots[bisect_right(self.reach, start) : bisect_left(self.starts, end)]
        slots = [slot for slot in near if slot.end > start]
        # Where shifts overlap, a row that lies within one is about that one alone.
        around = [slot for slot in slots if slot.start <= start and end <= slot.end]
        named = [slot for slot in around if slot.shift == shift] or around
        return [min(named, key=lambda slot: slot.end - slot.start)] if named else slots

    def _starting(self, row: Row) -> list[Slot]:
        first = row.day(self.zone)
        last = row.end or first
        dated = self.slots[bisect_left(self.days, first) : bisect_right(self.days, last)]
        slots = [slot for slot in dated if row.shift in (None, slot.shift)]
        if isinstance(row.start, datetime):
            return [slot for slot in slots if slot.start == in_utc(row.start, self.zone)] or slots
        return slots
