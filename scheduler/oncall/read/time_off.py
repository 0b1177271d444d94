"""Time off, from calendars and tables."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

from scheduler.errors import Faults, InputError, Place, warn
from scheduler.oncall.model import Person, Span
from scheduler.oncall.model.time import DAY, in_utc
from scheduler.oncall.read.names import Names, folded, is_total
from scheduler.oncall.read.rows import is_calendar
from scheduler.table import read_table

COLUMNS = {
    "person": ["person", "name", "employee", "employee name", "user", "who", "email"],
    "start": ["start", "start date", "from", "first day", "date"],
    "end": ["end", "end date", "to", "until", "last day"],
    "status": ["status"],
}
NOT_TAKEN = {"cancelled", "canceled", "declined", "denied", "rejected", "withdrawn"}
STRANGER = "If they belong to another team, list them under 'ignore'."


class TimeOff:
    """Gathers each person's absences that touch the days from `first` to `last`."""

    def __init__(self, people: Iterable[Person], names: Names, first: date, last: date) -> None:
        self.zones = {person.name: person.zone for person in people}
        self.names, self.first, self.last = names, first, last
        self.spans: dict[str, list[Span]] = defaultdict(list)

    def add_own(self, path: Path, person: Person) -> None:
        from scheduler.oncall.read.calendars import read_events

        for event in read_events(path, person.zone, self.first, self.last):
            if event.is_time_off:
                self.spans[person.name].append(event.span(person.zone))

    def add_shared(self, path: Path, zone: ZoneInfo, period: Span) -> None:
        if is_calendar(path):
            self._add_calendar(path, zone, period)
        else:
            self._add_table(path)

    def _add_calendar(self, path: Path, zone: ZoneInfo, period: Span) -> None:
        from scheduler.oncall.read.calendars import read_events

        unmatched = set()
        with Faults() as faults:
            for event in read_events(path, zone, self.first, self.last):
                if not event.is_time_off:
                    continue
                with faults.at(event.place):
                    owner, (start, end) = event.owner(self.names), event.span(zone)
                    if owner in self.zones:
                        self.spans[owner].append(event.span(self.zones[owner]))
                    elif owner is None and start < period.end and period.start < end:
                        unmatched.add(repr(event.title))
        if unmatched:
            advice = "Add 'aliases' or 'email' to the person, or list others under 'ignore'."
            titles = ", ".join(sorted(unmatched))
            warn(f"These events match nobody and do not count: {titles}. {advice}", Place(path))

    def _add_table(self, path: Path) -> None:
        table = read_table(path, COLUMNS, ["person", "start"], sheet="Time off")
        if "end" not in table and table.heading("start").casefold() != "date":
            message = "No column is called 'end'. Add one that holds the last day away."
            raise InputError(message, Place(path, table.header_line))
        places = [table.place(row, "person") for row in range(len(table))]
        named = [pair for pair in zip(table["person"], places, strict=True) if pair[0]]
        with Faults() as faults:
            people = (pair for pair in named if not is_total(pair[0]))
            owners = self.names.resolve(people, STRANGER, faults)
            columns = table["person"], *table.moments("start", "end"), table["status"], places
            for text, start, end, status, place in zip(*columns, strict=True):
                if not text:
                    faults.add("This row names nobody. Add the person.", place)
                elif (owner := owners.get(text, "")) in self.zones and folded(
                    status
                ) not in NOT_TAKEN:
                    with faults.at(place):
                        self.spans[owner].append(_absence(start, end, self.zones[owner]))


def _absence(start: date | None, end: date | None, zone: ZoneInfo) -> Span:
    """A date is a whole day, and so is a spreadsheet's midnight."""
    if start is None:
        raise InputError("This row has no start. Add the first day away.")
    if end is None:
        end = start.date() if isinstance(start, datetime) else start
    whole_day = not isinstance(end, datetime) or end.time() == time()
    span = Span(in_utc(start, zone), in_utc(end + DAY if whole_day else end, zone))
    if span.end <= span.start:
        raise InputError(f"The end, {end}, is not after the start, {start}. Correct one.")
    return span
