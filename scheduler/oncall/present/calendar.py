"""Who is on call on each day."""

from collections.abc import Iterator
from datetime import date, timedelta

import pandas as pd

from reports import Calendar, Section
from scheduler.oncall.model import Duty, Rotation, Schedule, Shift, Team
from scheduler.oncall.present.duties import NOBODY

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def calendar(team: Team, schedule: Schedule) -> Section:
    """A lane for each role of each shift."""
    lanes, captions = {}, {}
    for rotation in team.rotations:
        for shift in rotation.shifts:
            for role in rotation.roles:
                lane = lanes[rotation.name, shift.name, role] = _lane(team, rotation, shift, role)
                captions[lane] = _hours(team, rotation, shift)
    holidays = {person.name: person.holidays for person in team.people}
    entries = []
    for duty in schedule.duties:
        lane = lanes[duty.slot.rotation, duty.slot.shift, duty.slot.role]
        for day, remark in _days(duty):
            own_holiday = day in holidays.get(duty.person or "", ()) and day not in team.holidays
            entries.append((day, lane, duty.person or NOBODY, remark or "holiday" * own_holiday))
    table = pd.DataFrame(entries, columns=["day", "lane", "name", "remark"])
    elsewhere = any(rotation.zone.key != team.zone.key for rotation in team.rotations)
    note = (
        "Who is on call on each day. A day starts at the time beside its row."
        f" Times are {team.zone.key}{', unless another zone is named' * elsewhere}."
    )
    return Section("Calendar", note, charts=(Calendar(table, captions, team.holidays),))


def _lane(team: Team, rotation: Rotation, shift: Shift, role: str) -> str:
    """Only the names that tell it from the other lanes."""
    names = [rotation.name] * (len(team.rotations) > 1) + [shift.name] * (len(rotation.shifts) > 1)
    return " ".join([*names, role] if len(rotation.roles) > 1 or not names else names)


def _hours(team: Team, rotation: Rotation, shift: Shift) -> str:
    zone = "" if rotation.zone.key == team.zone.key else f" {rotation.zone.key}"
    weekly = f"{WEEKDAYS[min(shift.days)]} " if len(shift.days) == 1 else ""
    start = f"{weekly}{shift.start:%H:%M}"
    if shift.end is None:
        return f"from {start}{zone}"
    day = "" if shift.end_day is None else f"{WEEKDAYS[shift.end_day]} "
    return f"{start} to {day}{shift.end:%H:%M}{zone}"


def _days(duty: Duty) -> Iterator[tuple[date, str]]:
    """The days that the duty touches, each running from its slot's time of day, by the clock.

    Where it takes over in the middle of one, a remark says when.
    """
    moments = (duty.slot.start, duty.start, duty.end)
    opens, start, end = (m.astimezone(duty.slot.zone).replace(tzinfo=None) for m in moments)
    first, last = (start - opens).days, (end - opens - timedelta.resolution).days
    remark = f"from {start:%a %H:%M}" if (start - opens).seconds else ""
    for offset in range(first, max(first, last) + 1):
        yield duty.slot.day + timedelta(offset), remark if offset == first else ""
