"""A schedule's rows, from Evenly's own table or from one that a team keeps by hand."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import partial
from itertools import product
from pathlib import Path
from zoneinfo import ZoneInfo

from scheduler.errors import Faults, Place
from scheduler.oncall.model import Rotation, Span
from scheduler.oncall.model.time import DAY, in_utc
from scheduler.table import Table, read_table

from .names import Names, folded, unknown_headings
from .values import parse_zone

SHEET = "Schedule"
COLUMNS = {
    "start": ["start", "date", "start date", "from", "week of", "week starting", "week", "day"],
    "end": ["end", "end date", "until", "to"],
    "rotation": ["rotation"],
    "shift": ["shift"],
    "role": ["role"],
    "person": ["person", "user", "name", "who", "on call", "engineer"],
    "timezone": ["timezone"],
}
NOBODY = re.compile(r"(?i)(tb[acd]|n/a|none|nobody|unassigned)\b.*|[\W_]*")

Scope = dict[str, str]
"""The rotation, shift and role that a row or a column names, if it does."""


@dataclass(frozen=True, slots=True)
class Row:
    """A stretch of time or, with no end that has a time of day, the slots that start on its dates.

    A rotation, shift or role that is None is left for the slots to settle.
    """

    start: date | datetime
    end: date | datetime | None
    """A date is the last one, included."""
    person: str | None
    place: Place
    rotation: str | None = None
    shift: str | None = None
    role: str | None = None

    def day(self, zone: ZoneInfo) -> date:
        return in_utc(self.start, zone).astimezone(zone).date()

    def span(self, zone: ZoneInfo) -> Span | None:
        if isinstance(self.end, datetime):
            return Span(in_utc(self.start, zone), in_utc(self.end, zone))
        return None


def read_rows(path: Path, rotations: Sequence[Rotation], names: Names) -> list[Row]:
    """Names are as typed, except that a placeholder such as `TBD` is None."""
    labelled = _labelled_columns(rotations)
    columns = COLUMNS | {label: [label] for label in labelled}
    table = read_table(path, columns, ["start", ["person", *labelled]], sheet=SHEET)
    holders, scopes = _holder_columns(table, labelled), _scopes(table, rotations)
    rows = []
    with Faults() as faults:
        unknown_headings(table, labelled, faults)
        for at, (start, end) in enumerate(_times(table)):
            for column, scope in holders.items():
                text, place = table[column][at], table.place(at, column)
                person = None if NOBODY.fullmatch(text) and not names.get(text) else text
                if start:
                    rows.append(Row(start, end, person, place, **scopes[at] | scope))
                elif person:
                    faults.add("This row has no date. Add one.", table.place(at, "start"))
    return rows


def kinds(rotations: Sequence[Rotation]) -> dict[str, list[str]]:
    """The names of the team's rotations, shifts and roles."""
    return {
        "rotation": [rotation.name for rotation in rotations],
        "shift": [shift.name for rotation in rotations for shift in rotation.shifts],
        "role": [role for rotation in rotations for role in rotation.roles],
    }


def _labelled_columns(rotations: Sequence[Rotation]) -> dict[str, Scope]:
    """Headers that say whose slots a column holds: `primary`, `night`, `platform primary`."""
    labelled: dict[str, Scope] = {}
    for rotation in rotations:
        shifts = [shift.name for shift in rotation.shifts] if len(rotation.shifts) > 1 else []
        for names in product([None, rotation.name], [None, *shifts], [*rotation.roles, None]):
            given = zip(("rotation", "shift", "role"), names, strict=True)
            scope = {kind: name for kind, name in given if name}
            labelled.setdefault(" ".join(scope.values()), scope)
    return {label: scope for label, scope in labelled.items() if label and label not in COLUMNS}


def _holder_columns(table: Table, labelled: Mapping[str, Scope]) -> dict[str, Scope]:
    if "person" in table and "role" in table:
        return {"person": {}}
    found = {label: scope for label, scope in labelled.items() if label in table}
    # `Day` and `Week` are about the date, unless another shift has a column too.
    sure = {label: scope for label, scope in found.items() if folded(label) not in COLUMNS["start"]}
    if (sure or "person" in table) and not any("shift" in scope for scope in sure.values()):
        found = sure
    return ({"person": {}} if "person" in table else {}) | found


def _scopes(table: Table, rotations: Sequence[Rotation]) -> list[Scope]:
    """Each row's rotation, shift and role: in the team file's spelling, if they are in it."""
    scopes: list[Scope] = [{} for _ in range(len(table))]
    for kind, known in kinds(rotations).items():
        spelt = {folded(name): name for name in known}
        for scope, name in zip(scopes, table.parse(kind, partial(_spell, spelt)), strict=True):
            if name:
                scope[kind] = name
    return scopes


def _spell(spelt: dict[str, str], text: str) -> str:
    return spelt.get(folded(text), text)


def _times(table: Table) -> list[tuple[date | None, date | None]]:
    starts, ends = (list(map(_date_at_midnight, c)) for c in table.moments("start", "end"))
    zones = table.parse("timezone", parse_zone)
    if any(ends) and (any(zones) or any(isinstance(m, datetime) for m in (*starts, *ends))):
        usual = next(filter(None, zones), None)  # For a row that was added by hand.
        rows = zip(starts, ends, (zone or usual for zone in zones), strict=True)
        return [(_timed(start, zone), _timed(end, zone)) for start, end, zone in rows]
    # Where one row ends on the day that another starts, an end is a handover, not a last day.
    pairs = list(zip(starts, ends, strict=True))
    if set(starts) & {end for start, end in pairs if end and end != start}:
        return [(start, end - DAY if end and end != start else end) for start, end in pairs]
    return pairs


def _date_at_midnight(moment: date | None) -> date | None:
    if isinstance(moment, datetime) and moment.tzinfo is None and moment.time() == time():
        return moment.date()
    return moment


def _timed(moment: date | None, zone: ZoneInfo | None) -> datetime | None:
    if moment is None:
        return None
    timed = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
    return timed.replace(tzinfo=timed.tzinfo or zone)
