"""A team, its rules and its schedules, frozen and already validated.

Every moment is a datetime in UTC, so that subtraction gives real hours across a clock change.
People are known by name.
"""

from .row import Row
from .rules import Exclude, Limit, Link, Mix, Pin, Rest, Rule
from .schedule import Duty, Note, Schedule, Slot
from .team import Person, Rotation, Shift, Team
from .time import Days, Span, merged, midnight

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
