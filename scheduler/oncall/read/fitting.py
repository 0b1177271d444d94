"""Fits a schedule's rows to the slots, by the time that they cover."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import accumulate

from scheduler.errors import Faults, InputError, warn
from scheduler.oncall.model import Duty, Rotation, Schedule, Slot
from scheduler.oncall.model.time import dates, in_utc

from .rows import Row


class Lane:
    """The slots of one role of one rotation, in order."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self.slots, self.zone = slots, slots[0].zone
        self.days = [slot.day for slot in slots]
        self.starts = [slot.start for slot in slots]
        self.reach = list(accumulate((slot.end for slot in slots), max))

    def duties(self, row: Row) -> list[Duty]:
        if span := row.span(self.zone):
            start, end = span
            return [
                Duty(slot, max(slot.start, start), min(slot.end, end), row.person, row.place)
                for slot in self._under(start, end, row.shift)
            ]
        return [Duty(s, s.start, s.end, row.person, row.place) for s in self._starting(row)]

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


def fit(
    rows: Iterable[Row], slots: Sequence[Slot], rotations: Sequence[Rotation]
) -> tuple[Schedule, list[Row]]:
    """The schedule, and the rows that name somebody but belong to no slot."""
    grouped: dict[tuple[str, str], list[Slot]] = defaultdict(list)
    for slot in slots:
        grouped[slot.rotation, slot.role].append(slot)
    lanes = {key: Lane(members) for key, members in grouped.items()}
    held: dict[Slot, list[Duty]] = defaultdict(list)
    strays = []
    with Faults() as faults:
        for row in (row for row in rows if row.person):
            with faults.at(row.place):
                duties = _duties(row, rotations, lanes)
                for duty in duties:
                    held[duty.slot].append(duty)
                if not duties:
                    strays.append(row)
        tiled = [duty for slot in slots for duty in _tile(slot, held[slot], faults)]
    return Schedule(tuple(tiled)), _unless_repeating(strays, tiled)


def warn_of(strays: Sequence[Row], why: str) -> None:
    if strays:
        more = f" and {len(strays) - 1:,} more are" if len(strays) > 1 else " is"
        warn(f"This row{more} left out: {why}.", strays[0].place)


def _unless_repeating(strays: list[Row], duties: Iterable[Duty]) -> list[Row]:
    """A table kept by hand may list a week's holder on each of its days."""
    if not strays:
        return []
    held = {
        (duty.person, day)
        for duty in duties
        for day in dates(duty.slot.day, duty.end.astimezone(duty.slot.zone).date())
    }
    return [row for row in strays if (row.person, row.start) not in held]


def _duties(
    row: Row, rotations: Sequence[Rotation], lanes: dict[tuple[str, str], Lane]
) -> list[Duty]:
    """A row that names no role is about the first."""
    found = {}
    for rotation in rotations:
        lane = lanes.get((rotation.name, row.role or rotation.roles[0]))
        if lane and row.rotation in (None, rotation.name):
            _check_order(row, lane)
            if duties := lane.duties(row):
                found[rotation.name] = duties
    if len(found) > 1:
        raise InputError(f"This could be about {' or '.join(found)}. Name the rotation.")
    return next(iter(found.values()), [])


def _check_order(row: Row, lane: Lane) -> None:
    span = row.span(lane.zone)
    backwards = span.end <= span.start if span else row.end and row.end < row.day(lane.zone)
    if backwards:
        raise InputError(f"This row does not end after its start, {row.start}. Correct one.")


def _tile(slot: Slot, held: Iterable[Duty], faults: Faults) -> Iterator[Duty]:
    """Joins a holder's adjoining rows, and fills what nobody holds with empty duties."""
    last = Duty(slot, slot.start, slot.start, None)
    for duty in sorted(held, key=lambda duty: (duty.start, duty.end)):
        if duty.person == last.person and duty.start <= last.end:
            last = replace(last, end=max(last.end, duty.end))
        elif duty.start < last.end:
            message = f"{duty.person} and {last.person} ({last.place}) both hold {slot}. Keep one."
            faults.add(message, duty.place)
        else:
            if last.person:
                yield last
            if last.end < duty.start:
                yield Duty(slot, last.end, duty.start, None)
            last = duty
    if last.person:
        yield last
    if last.end < slot.end:
        yield Duty(slot, last.end, slot.end, None)
