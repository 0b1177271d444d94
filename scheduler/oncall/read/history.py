"""Earlier schedules: tables, or a pager's calendar. They may name people who have gone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from scheduler.errors import Place, warn
from scheduler.files import read_bytes
from scheduler.oncall.model import Rotation, Schedule, Slot
from scheduler.oncall.model.time import DAY

from .fitting import fit
from .names import Names, Phrases
from .rows import Row, kinds, read_rows

LONG_AGO = date(1970, 1, 2)


def read_history(path: Path, rotations: Sequence[Rotation], names: Names, start: date) -> list[Row]:
    """The rows that begin before `start`."""
    if is_calendar(path):
        rows = list(_pager_rows(path, rotations, names, start))
    else:
        rows = read_rows(path, read_bytes(path), rotations, names)
    zones = {rotation.name: rotation.zone for rotation in rotations}
    rows = [
        row for row in rows if row.day(zones.get(row.rotation or "", rotations[0].zone)) < start
    ]
    if not rows:
        warn(f"Nothing in this history lies before the start, {start}.", Place(path))
    for text, place in {row.person: row.place for row in reversed(rows)}.items():
        if text and not names.get(text) and (hint := names.hint(text)):
            warn(
                f"{text!r} counts as a leaver.{hint} If not, list them under 'ignore'.",
                place,
            )
    return [
        replace(row, person=row.person and (names.get(row.person) or row.person)) for row in rows
    ]


def fit_history(
    rows: Sequence[Row], slots: Sequence[Slot], rotations: Sequence[Rotation]
) -> Schedule:
    """Each rotation's slots, from the first that somebody held."""
    schedule, strays = fit(rows, slots, rotations)
    if strays:
        count = "This row" if len(strays) == 1 else f"This row and {len(strays) - 1:,} more"
        warn(
            f"{count} will be left out: no rotation, role and shift of today fits.", strays[0].place
        )
    held = [duty.slot for duty in reversed(schedule.duties) if duty.person]
    since = {slot.rotation: slot.start for slot in held}
    return Schedule(
        tuple(
            duty
            for duty in schedule.duties
            if duty.slot.rotation in since and duty.slot.start >= since[duty.slot.rotation]
        )
    )


def is_calendar(path: Path) -> bool:
    return path.suffix.lower() in {".ics", ".ical", ".ifb"}


def _pager_rows(
    path: Path, rotations: Sequence[Rotation], names: Names, start: date
) -> Iterator[Row]:
    """An event's title may name its rotation and role, as `On Call - Ada - Platform` does."""
    from .calendars import read_events

    zone = rotations[0].zone
    phrases = {
        kind: Phrases((name, name) for name in known) for kind, known in kinds(rotations).items()
    }
    for event in read_events(path, zone, LONG_AGO, start + DAY):
        rotation, role = (_only(phrases[kind].within(event.title)) for kind in ("rotation", "role"))
        # A stranger is known by their address, or else by the title.
        person = event.owner(names) or min(event.emails, default=event.title or "someone")
        if event.all_day:
            yield Row(event.start, event.end - DAY, person, event.place, rotation, role=role)
        else:
            yield Row(event.start, event.end, person, event.place, rotation, role=role)


def _only(found: set[str]) -> str | None:
    return found.pop() if len(found) == 1 else None
