"""A team, its rules and its schedules, frozen and already validated.

Every moment is a datetime in UTC, so that subtraction gives real hours across a clock change.
People are known by name.
"""

from .rules import Exclude, Limit, Link, Mix, Pin, Rest, Rule
from .schedule import Duty, Schedule, Slot
from .team import Person, Rotation, Shift, Team
from .time import Days, Span, merged, midnight

__all__ = [
    "Days",
    "Duty",
    "Exclude",
    "Limit",
    "Link",
    "Mix",
    "Person",
    "Pin",
    "Rest",
    "Rotation",
    "Rule",
    "Schedule",
    "Shift",
    "Slot",
    "Span",
    "Team",
    "merged",
    "midnight",
]
