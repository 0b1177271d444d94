"""The events of an ICS file, with their repeats written out."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time, tzinfo
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import icalendar
import recurring_ical_events
from icalendar.timezone import tzp

from scheduler import limits
from scheduler.errors import Faults, InputError, Place
from scheduler.files import read_text
from scheduler.oncall.model import Span
from scheduler.oncall.model.time import DAY, in_utc
from scheduler.oncall.read import quirks
from scheduler.oncall.read.names import Names
from scheduler.oncall.read.recurrences import repeats

EMAIL = re.compile(r"(?<![\w.+'-])[\w.+'-]++@[\w-]+(?:\.[\w-]+)+")
BEGIN_EVENT = re.compile(r"(?i)BEGIN:VEVENT\s*")
FREE = {"TRANSP": "TRANSPARENT", "X-MICROSOFT-CDO-BUSYSTATUS": "FREE"}

Listed = tuple[Any, Place]


@dataclass(frozen=True)
class Event:
    """One occurrence. `end` is not part of it; an all-day event has dates."""

    start: date | datetime
    end: date | datetime
    title: str
    emails: frozenset[str]
    free: bool
    place: Place

    @property
    def all_day(self) -> bool:
        return not isinstance(self.start, datetime)

    @property
    def is_time_off(self) -> bool:
        """Calendars mark all-day events free by default, so there the mark means nothing."""
        return self.all_day or not self.free

    def span(self, zone: tzinfo) -> Span:
        return Span(in_utc(self.start, zone), in_utc(self.end, zone))

    def owner(self, names: Names) -> str | None:
        meant = sorted(names.meant_by(self.title, self.emails))
        if len(meant) > 1 and names.team.intersection(meant):
            message = f"{self.title!r} could mean {' or '.join(meant)}. Name one person in it."
            raise InputError(message, self.place)
        return meant[0] if meant else None


def read_events(path: Path, zone: tzinfo, first: date, last: date) -> list[Event]:
    """Those that touch these days and are not cancelled. `zone` stands in for the calendar's."""
    lines = re.split(r"\r\n|\r|\n", read_text(path))
    places = (Place(path, n) for n, line in enumerate(lines, 1) if BEGIN_EVENT.fullmatch(line))
    calendars = [
        (calendar, [(event, next(places, Place(path))) for event in calendar.walk("VEVENT")])
        for calendar in _parse(lines, path)
    ]
    _check_repeats((one for _, listed in calendars for one in listed), last)
    events: list[Event] = []
    with Faults() as faults:
        for calendar, listed in calendars:
            home = quirks.home_zone(calendar) or zone
            for series in _series(listed):
                with faults.at(), _understanding(series[0][1]):
                    events += _occurrences(series, calendar, home, first, last)
    return events


def _check_repeats(listed: Iterable[Listed], last: date) -> None:
    """Stops at the first fault, since finding each may be slow."""
    total = 0.0
    for event, place in listed:
        with Faults() as faults, faults.at(place), _understanding(place):
            total += repeats(event, last)
            limits.RECURRENCES.check(total)


def _parse(lines: Sequence[str], path: Path) -> list[Any]:
    steps = (line.upper().startswith("BEGIN:") - line.upper().startswith("END:") for line in lines)
    limits.NESTING.check(max(accumulate(steps)), Place(path))
    # A space at a line's end is text only if the next line continues it.
    pairs = pairwise([*lines, ""])
    text = "\n".join(one if after.startswith((" ", "\t")) else one.rstrip() for one, after in pairs)
    tzp.use_zoneinfo()  # Forgets earlier files' own zones, which may share a name.
    try:
        calendars = icalendar.Calendar.from_ical(text.encode(), multiple=True)
    except Exception:  # Its parsers of single values raise errors of many kinds.
        calendars = []
    if not calendars or not text.rstrip().upper().endswith("END:VCALENDAR"):
        raise InputError("This is not a whole ICS calendar. Export it again.", Place(path))
    return list(calendars)


@contextmanager
def _understanding(place: Place) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        message = "This event's start, end or repeats cannot be read. Correct or delete it."
        raise InputError(message, place) from error


def _series(listed: Sequence[Listed]) -> Iterator[list[Listed]]:
    """Each event with its changed instances. Some feeds give unrelated events one UID."""
    by_uid: dict[str, list[Listed]] = defaultdict(list)
    for event, place in listed:
        by_uid[str(event.get("UID") or id(event))].append((event, place))
    for group in by_uid.values():
        changed = [one for one in group if "RECURRENCE-ID" in one[0]]
        parents = [one for one in group if "RECURRENCE-ID" not in one[0]]
        yield from ([parent, *changed] for parent in parents) if parents else [changed]


def _occurrences(
    series: Sequence[Listed], source: Any, home: tzinfo, first: date, last: date
) -> Iterator[Event]:
    calendar = icalendar.Calendar()
    calendar.update(source)
    doubts = {}
    for event, place in series:
        event["X-LINE"] = str(place.line)
        doubts[event["X-LINE"]] = place, quirks.mend(event, home)
        calendar.add_component(event)
    for found in recurring_ical_events.of(calendar).between(first, last + DAY):
        place, doubt = doubts[found["X-LINE"]]
        if str(found.get("STATUS")).upper() != "CANCELLED":
            if doubt:
                raise InputError(doubt, place)
            yield _event(found, place)


def _event(found: Any, place: Place) -> Event:
    start, end = found["DTSTART"].dt, found["DTEND"].dt
    midnights = isinstance(start, datetime) and start.time() == end.time() == time()
    if midnights and _marked(found, "X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE"):
        start, end = start.date(), end.date()
    title = " ".join(str(found.get("SUMMARY", "")).split())
    people = [str(one) for key in ("ATTENDEE", "ORGANIZER") for one in quirks.each(found.get(key))]
    emails = frozenset(EMAIL.findall(" ".join([title, *people])))
    free = any(_marked(found, key, value) for key, value in FREE.items())
    return Event(start, end, title, emails, free, place)


def _marked(event: Any, key: str, value: str) -> bool:
    return str(event.get(key)).upper() == value
