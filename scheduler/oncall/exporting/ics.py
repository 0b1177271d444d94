"""A calendar to subscribe to (RFC 5545)."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC
from uuid import UUID, uuid5

from reports import visible
from scheduler.oncall.model import Duty, Team, midnight

# Changing this, or what goes into a UID, would double every event that users have imported.
NAMESPACE = UUID("5d1f3c1e-7a0b-4a52-9f63-0c8e4b7d2a19")


def to_ics(team: Team, duties: Iterable[Duty]) -> bytes:
    from icalendar import Calendar, Event

    calendar = Calendar()
    calendar.add("PRODID", "-//Evenly//On-call//EN")
    calendar.add("VERSION", "2.0")
    calendar.add("X-WR-CALNAME", visible(f"{team.name} on call"))
    together = Counter((slot.rotation, slot.role, slot.start) for slot in team.slots)
    for duty in duties:
        slot, event = duty.slot, Event()
        event.add("UID", _uid(team, duty, together[slot.rotation, slot.role, slot.start] > 1))
        # Not the clock's time, so that an unchanged schedule gives an unchanged file.
        event.add("DTSTAMP", midnight(team.start, UTC))
        event.add("DTSTART", duty.start)
        event.add("DTEND", duty.end)
        event.add("SUMMARY", visible(f"On call: {duty.person} ({slot.rotation} {slot.role})"))
        event.add("TRANSP", "TRANSPARENT")  # Or a week on call would block a week of meetings.
        calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content


def _uid(team: Team, duty: Duty, by_shift: bool) -> str:
    """The holder is no part of it, so a slot that changes hands stays one event."""
    slot = duty.slot
    parts = [team.name, slot.rotation, slot.role, duty.start.isoformat()]
    if by_shift or duty.start != slot.start:
        parts.append(slot.shift)
    return str(uuid5(NAMESPACE, "\n".join(parts)))
