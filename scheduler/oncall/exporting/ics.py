"""A calendar to subscribe to, or to import (RFC 5545)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID, uuid5

from icalendar import Calendar, Event

from reports import visible
from scheduler.oncall.model import Duty, Team, midnight

PRODUCT = "-//Evenly//On-call//EN"
# Changing this, or what goes into a UID, would double every event that users have imported.
NAMESPACE = UUID("5d1f3c1e-7a0b-4a52-9f63-0c8e4b7d2a19")


@dataclass(frozen=True)
class Entry:
    """An event. A client that imports it again takes it only if its `sequence` has risen."""

    start: datetime
    end: datetime
    title: str
    cancelled: bool = False
    sequence: int = field(default=0, compare=False)

    def after(self, earlier: "Entry | None") -> "Entry":
        return replace(self, sequence=earlier.sequence + (self != earlier)) if earlier else self


def to_ics(team: Team, chosen: Iterable[Duty], held: Iterable[Duty], previous: bytes) -> bytes:
    """The chosen duties, and a cancellation of each previous event that is no longer held."""
    name = visible(f"{team.name} on call")
    earlier = dict(_read(previous, name))
    entries = {uid: entry.after(earlier.get(uid)) for uid, entry in _entries(team, chosen)}
    current = dict(_entries(team, held)) if earlier else {}
    for uid, entry in earlier.items():
        in_period = team.start <= entry.start.astimezone(team.zone).date() <= team.end
        if in_period and uid not in entries and entry != current.get(uid):
            entries[uid] = replace(entry, cancelled=True).after(entry)

    calendar = Calendar()
    calendar.add("PRODID", PRODUCT)
    calendar.add("VERSION", "2.0")
    calendar.add("X-WR-CALNAME", name)
    for uid, entry in entries.items():
        calendar.add_component(_event(uid, entry, midnight(team.start, UTC)))
    content: bytes = calendar.to_ical()
    return content


def _entries(team: Team, duties: Iterable[Duty]) -> Iterator[tuple[str, Entry]]:
    """The holder is no part of a UID, so a slot that changes hands stays one event."""
    together = Counter((slot.rotation, slot.role, slot.start) for slot in team.slots)
    for duty in duties:
        slot = duty.slot
        parts = [team.name, slot.rotation, slot.role, duty.start.isoformat()]
        if together[slot.rotation, slot.role, slot.start] > 1 or duty.start != slot.start:
            parts.append(slot.shift)
        title = visible(f"On call: {duty.person} ({slot.rotation} {slot.role})")
        yield str(uuid5(NAMESPACE, "\n".join(parts))), Entry(duty.start, duty.end, title)


def _event(uid: str, entry: Entry, epoch: datetime) -> Event:
    event = Event()
    event.add("UID", uid)
    # Not the clock's time, so that an unchanged schedule gives an unchanged file.
    event.add("DTSTAMP", epoch + timedelta(seconds=entry.sequence))
    event.add("SEQUENCE", entry.sequence)
    event.add("DTSTART", entry.start)
    event.add("DTEND", entry.end)
    event.add("SUMMARY", entry.title)
    event.add("TRANSP", "TRANSPARENT")  # Or a week on call would block a week of meetings.
    if entry.cancelled:
        event.add("STATUS", "CANCELLED")
    return event


def _read(content: bytes, name: str) -> list[tuple[str, Entry]]:
    """The events of this team's earlier export. Any other file has none."""
    try:
        calendar: Any = Calendar.from_ical(content)
        if (calendar["PRODID"], calendar["X-WR-CALNAME"]) != (PRODUCT, name):
            return []
        return [(str(event["UID"]), _entry(event)) for event in calendar.events]
    except Exception:  # Its parsers raise errors of many kinds.
        return []


def _entry(event: Any) -> Entry:
    start, end = event.start.astimezone(UTC), event.end.astimezone(UTC)
    cancelled = event.get("STATUS") == "CANCELLED"
    return Entry(start, end, str(event["SUMMARY"]), cancelled, event.sequence)
