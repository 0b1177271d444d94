"""Lays the shifts out over the calendar.

Handovers are stepped in wall-clock time and only then turned into UTC, so that they keep their
hour over a clock change, and each open-ended shift ends exactly where the next one starts.
"""

from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from operator import attrgetter
from typing import NamedTuple

from scheduler.oncall.model import Rotation, Row, Shift, Slot
from scheduler.oncall.model.time import DAY
from scheduler.oncall.read.handovers import handovers


class Turn(NamedTuple):
    start: datetime
    day: date
    shift: Shift


@dataclass(frozen=True)
class Pattern:
    """The rotations' shifts, forwards and backwards from `origin`, the period's first day."""

    rotations: Sequence[Rotation]
    origin: date
    holidays: Container[date]
    history: Sequence[Row]

    def count(self, first: date, last: date) -> float:
        """About how many slots start on these days, without laying them out."""
        weekly = sum(
            len(rotation.roles) * len(shift.days) / shift.every
            for rotation in self.rotations
            for shift in rotation.shifts
        )
        return weekly * (last - first).days / 7

    def slots(self, first: date, last: date) -> list[Slot]:
        """Those that start on these days, in order."""
        slots = (slot for one in self.rotations for slot in self._slots(one, first, last))
        return sorted(slots, key=attrgetter("start"))

    def _slots(self, rotation: Rotation, first: date, last: date) -> Iterator[Slot]:
        turns = self._turns(rotation, first, last)
        starts = [turn.start for turn in turns]
        earlier = sum(turn.day < self.origin for turn in turns)
        for number, (start, day, shift) in enumerate(turns, start=-earlier):
            if day > last:
                return
            end = _own_end(rotation, shift, day) or starts[bisect_right(starts, start)]
            week = self._week(shift, day) if shift.same_person else None
            if start < end:  # Unless the clocks skip all of it.
                for role in rotation.roles:
                    names = rotation.name, shift.name, role
                    yield Slot(start, end, *names, rotation.zone, day, number, shift.who, week)

    def _turns(self, rotation: Rotation, first: date, last: date) -> list[Turn]:
        """Up to `last` and one more day's, since the next start ends the last shift."""
        in_step = [(shift, self._in_step(rotation, shift)) for shift in rotation.shifts]
        turns: list[Turn] = []
        day = first
        while not turns or turns[-1].day <= last:
            turns += [
                Turn(_at(rotation, day, shift.start), day, shift)
                for shift, week in in_step
                if day.weekday() in shift.days
                and (shift.on_holidays or day not in self.holidays)
                and (self._week(shift, day) - week).days // 7 % shift.every == 0
            ]
            day += DAY
        return _in_order(turns)

    def _week(self, shift: Shift, day: date) -> date:
        """A shift's week begins after its longest break: a Sunday, if it runs Sun..Thu."""

        def after_a_break(weekday: int) -> tuple[int, int]:
            since_the_last = min((weekday - other - 1) % 7 for other in shift.days)
            return since_the_last, -((weekday - self.origin.weekday()) % 7)

        return day - DAY * ((day.weekday() - max(shift.days, key=after_a_break)) % 7)

    def _in_step(self, rotation: Rotation, shift: Shift) -> date:
        """A week in which the shift runs: the last that history shows, or else the first."""
        if shift.every == 1:
            return self.origin
        seen = handovers(self.history, rotation, shift, self.origin)
        wait = min((weekday - self.origin.weekday()) % 7 for weekday in shift.days)
        return self._week(shift, max(seen, default=self.origin + wait * DAY))


def _in_order(turns: Iterable[Turn]) -> list[Turn]:
    """Drops an open-ended shift that spring's skipped hour pushes past the next one's start."""
    kept: list[Turn] = []
    for turn in sorted(turns, key=lambda t: (t.day, t.shift.start), reverse=True):
        if not kept or turn.shift.end is not None or turn.start < kept[-1].start:
            kept.append(turn)
    return sorted(kept, key=lambda turn: (turn.start, turn.shift.name))


def _own_end(rotation: Rotation, shift: Shift, day: date) -> datetime | None:
    if shift.end is None:
        return None
    day += DAY * (shift.end <= shift.start)
    if shift.end_day is not None:
        day += DAY * ((shift.end_day - day.weekday()) % 7)
    return _at(rotation, day, shift.end)


def _at(rotation: Rotation, day: date, clock: time) -> datetime:
    return datetime.combine(day, clock, rotation.zone).astimezone(UTC)
