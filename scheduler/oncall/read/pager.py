"""A schedule's rows, from a pager's calendar."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path

from scheduler.oncall.model import Row, Team
from scheduler.oncall.model.time import DAY
from scheduler.oncall.read.calendars import read_events
from scheduler.oncall.read.names import Names, Phrases, kinds

LONG_AGO = date(1970, 1, 2)


def pager_rows(path: Path, team: Team, names: Names, last: date) -> Iterator[Row]:
    """An event's title may name its rotation and role, as `On Call - Ada - Platform` does."""
    known = kinds(team.rotations)
    phrases = [Phrases((name, name) for name in known[kind]) for kind in ("rotation", "role")]
    for event in read_events(path, team.zone, LONG_AGO, last + DAY):
        rotation, role = (_only(some.within(event.title)) for some in phrases)
        # A stranger is known by their address, or else by the title.
        person = event.owner(names) or min(event.emails, default=event.title or "someone")
        end = event.end - DAY if event.all_day else event.end
        yield Row(event.start, end, person, event.place, rotation, role=role)


def _only(found: set[str]) -> str | None:
    return found.pop() if len(found) == 1 else None
