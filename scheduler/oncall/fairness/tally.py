"""The seconds that each row of a grid adds to each measure."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property

import numpy as np

from scheduler.oncall.grid import Grid, Mask, Numbers
from scheduler.oncall.judgement import HOLIDAY, NIGHT, TOTAL, WEEKEND, Measure
from scheduler.oncall.model import Person, Span, merged
from scheduler.oncall.model.time import DAY, dates, whole_days
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.terms.balance import CLOCK_CHANGE

NIGHTFALL, DAYBREAK = time(22), time(6)


@dataclass(frozen=True)
class Tally:
    """People who share a clock and a calendar share a column of `seconds`."""

    seconds: Numbers
    columns: Numbers

    def of(self, holders: Numbers) -> Numbers:
        """What each row adds for its holder."""
        seconds = self.seconds[np.arange(len(holders)), self.columns[holders]]
        return np.where(holders == NOBODY, 0, seconds)

    def loads(self, holders: Numbers, rows: Mask) -> Numbers:
        held = rows & (holders != NOBODY)
        loads = np.bincount(holders[held], self.of(holders)[held], len(self.columns))
        return loads.astype(np.int64)

    def only(self, rows: Mask) -> "Tally":
        return Tally(self.seconds * rows[:, None], self.columns)

    @cached_property
    def longest(self) -> int:
        """What the longest slot adds, but for the hour of a clock change."""
        sizes = self.seconds[self.seconds > 0]
        return _middle(sizes[sizes >= sizes.max() - 2 * CLOCK_CHANGE])

    @cached_property
    def typical(self) -> int:
        return _middle(self.seconds[self.seconds > 0])


def tallies(grid: Grid) -> dict[Measure, Tally]:
    total = Tally((grid.ends - grid.starts)[:, None], np.zeros(len(grid.names), np.int64))
    found = {TOTAL: total}
    roles = [Measure("role", r.name, role) for r in grid.team.rotations for role in r.roles]
    numbers = {(role.rotation, role.role): number for number, role in enumerate(roles)}
    role_of = np.array([numbers[slot.rotation, slot.role] for slot in grid.slots])
    found |= {role: total.only(role_of == number) for number, role in enumerate(roles)}
    return found | dict(_unsocial(grid))


def _unsocial(grid: Grid) -> Iterator[tuple[Measure, Tally]]:
    first, last = grid.duties[0].start, grid.duties[grid.ends.argmax()].end
    days = dates((first - timedelta(2)).date(), (last + DAY).date())
    for measure, habit, spans in [
        (WEEKEND, "weekend", _weekends),
        (NIGHT, "zone", _nights),
        (HOLIDAY, "holidays", _holidays),
    ]:
        habits = [(person.zone, getattr(person, habit)) for person in grid.team.people]
        examples = dict(zip(habits, grid.team.people, strict=True))
        seconds = [grid.within(spans(person, days)) for person in examples.values()]
        columns = [list(examples).index(habit) for habit in habits]
        yield measure, Tally(np.column_stack(seconds), np.array(columns))


def _weekends(person: Person, days: list[date]) -> tuple[Span, ...]:
    return merged(whole_days(d, d, person.zone) for d in days if d.weekday() in person.weekend)


def _holidays(person: Person, days: list[date]) -> tuple[Span, ...]:
    return merged(whole_days(day, day, person.zone) for day in days if day in person.holidays)


def _nights(person: Person, days: list[date]) -> tuple[Span, ...]:
    def at(day: date, clock: time) -> datetime:
        return datetime.combine(day, clock, person.zone)

    return tuple(Span(at(day, NIGHTFALL), at(day + DAY, DAYBREAK)) for day in days)


def _middle(sizes: Numbers) -> int:
    return int(np.sort(sizes)[(len(sizes) - 1) // 2])
