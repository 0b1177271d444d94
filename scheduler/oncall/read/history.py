"""Earlier schedules: tables, or a pager's calendar. They may name people who have gone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from scheduler.errors import Place, warn
from scheduler.oncall.model import Row, Schedule, Slot, Team
from scheduler.oncall.model.time import DAY

from .fitting import fit, warn_of
from .names import Names, Phrases
from .rows import kinds, read_rows

LONG_AGO = date(1970, 1, 2)


def read_history(path: Path, team: Team, names: Names) -> list[Row]:
    pager = is_calendar(path)
    rows = list(_pager_rows(path, team, names) if pager else read_rows(path, team.rotations, names))
    past = _past(rows, team)
    if not past:
        warn(f"Nothing in this history lies before the start, {team.start}.", Place(path))
    for text, place in {row.person: row.place for row in reversed(past)}.items():
        if text and not names.get(text) and (hint := names.hint(text)):
            warn(f"{text!r} counts as a leaver.{hint} If not, list them under 'ignore'.", place)
    return [replace(row, person=names.get(row.person) or row.person) for row in rows if row.person]


def fit_history(rows: Sequence[Row], slots: Sequence[Slot], team: Team) -> Schedule:
    """Each rotation's slots, from the first that somebody held."""
    schedule = fit(rows, slots, team.rotations)
    warn_of(_past(schedule.strays, team), "none of today's rotations, roles and shifts fits")
    first = {d.slot.rotation: d.slot.turn for d in reversed(schedule.duties) if d.person}
    return Schedule(
        tuple(d for d in schedule.duties if d.slot.turn >= first.get(d.slot.rotation, 0))
    )


def is_calendar(path: Path) -> bool:
    return path.suffix.lower() in {".ics", ".ical"}


def _past(rows: Sequence[Row], team: Team) -> list[Row]:
    zones = {rotation.name: rotation.zone for rotation in team.rotations}
    return [row for row in rows if row.day(zones.get(row.rotation or "", team.zone)) < team.start]


def _pager_rows(path: Path, team: Team, names: Names) -> Iterator[Row]:
    """An event's title may name its rotation and role, as `On Call - Ada - Platform` does."""
    from .calendars import read_events

    known = kinds(team.rotations)
    phrases = [Phrases((name, name) for name in known[kind]) for kind in ("rotation", "role")]
    for event in read_events(path, team.zone, LONG_AGO, team.start + DAY):
        rotation, role = (_only(some.within(event.title)) for some in phrases)
        # A stranger is known by their address, or else by the title.
        person = event.owner(names) or min(event.emails, default=event.title or "someone")
        end = event.end - DAY if event.all_day else event.end
        yield Row(event.start, end, person, event.place, rotation, role=role)


def _only(found: set[str]) -> str | None:
    return found.pop() if len(found) == 1 else None
