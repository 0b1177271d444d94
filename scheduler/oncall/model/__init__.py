"""A team, its rules and its schedules, frozen and already validated.

Every moment is a datetime in UTC, so that subtraction gives real hours across a clock change.
People are known by name.
"""

from scheduler.oncall.model.row import Row
from scheduler.oncall.model.rules import Exclude, Limit, Link, Mix, Pin, Rest, Rule
from scheduler.oncall.model.schedule import Duty, Note, Schedule, Slot
from scheduler.oncall.model.team import Person, Rotation, Shift, Team
from scheduler.oncall.model.time import Days, Span, merged, midnight

__all__ = [
    "Days",
    "Duty",
    "Exclude",
    "Limit",
    "Link",
    "Mix",
    "Note",
    "Person",
    "Pin",
    "Rest",
    "Rotation",
    "Row",
    "Rule",
    "Schedule",
    "Shift",
    "Slot",
    "Span",
    "Team",
    "merged",
    "midnight",
]
