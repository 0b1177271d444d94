"""The days on which a history shows a shift to start, for one that skips weeks."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

from scheduler.oncall.model import Rotation, Row, Shift
from scheduler.oncall.model.time import DAY

WEEK = 7 * DAY


def handovers(history: Iterable[Row], rotation: Rotation, shift: Shift, origin: date) -> list[date]:
    zone = rotation.zone
    rows = [
        row
        for row in history
        if row.rotation in (None, rotation.name) and row.shift in (None, shift.name)
    ]
    past = [row for row in rows if row.day(zone) < origin]
    # If the history ends in a split shift, its last part may start after the origin.
    last_end = max(
        (span.end for row in rows if row.shift and (span := row.span(zone))), default=None
    )
    ends_soon = last_end and last_end.astimezone(zone).date() < origin + shift.every * WEEK
    days = [*_starts(past, rotation), *_ends(rows if ends_soon else past, rotation, shift)]
    return [day for day in days if day.weekday() in shift.days]


def _starts(rows: Sequence[Row], rotation: Rotation) -> Iterator[date]:
    """A table kept by hand may list a fortnight's holder in both of its weeks."""
    listed = {(row.person, row.role, row.day(rotation.zone)) for row in rows}
    return (day for person, role, day in listed if (person, role, day - WEEK) not in listed)


def _ends(rows: Iterable[Row], rotation: Rotation, shift: Shift) -> Iterator[date]:
    """An open-ended shift ends where the next one starts."""
    for row in rows:
        if shift.end is None and (span := row.span(rotation.zone)):
            end = span.end.astimezone(rotation.zone)
            if end.time() == shift.start:
                yield end.date()
