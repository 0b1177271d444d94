"""The six rules as data, with tags resolved to names."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Literal

from scheduler.errors import Place
from scheduler.oncall.model.schedule import Slot
from scheduler.oncall.model.time import Days


@dataclass(frozen=True, kw_only=True)
class Rule:
    """What all rules have. A selector that is None narrows nothing."""

    who: frozenset[str]
    """The whole team, unless the rule names people."""
    rotations: frozenset[str] | None = None
    roles: frozenset[str] | None = None
    shifts: frozenset[str] | None = None
    dates: Days | None = None
    weight: float | None = None
    """None makes the rule hard."""
    wording: str = field(default="", compare=False)
    """The rule as it was written, such as `{rule: rest, at_least: 12h}`."""
    place: Place | None = field(default=None, compare=False)

    def selects(self, slot: Slot) -> bool:
        return (
            (self.rotations is None or slot.rotation in self.rotations)
            and (self.roles is None or slot.role in self.roles)
            and (self.shifts is None or slot.shift in self.shifts)
            and (self.dates is None or slot.day in self.dates)
        )


@dataclass(frozen=True, kw_only=True)
class Rest(Rule):
    at_least: timedelta


@dataclass(frozen=True, kw_only=True)
class Limit(Rule):
    at_least: int | None = None
    at_most: int | None = None
    per: timedelta | Literal["month"] | None = None
    """None counts over the whole plan."""


@dataclass(frozen=True, kw_only=True)
class Mix(Rule):
    at_least: int | None = None
    at_most: int | None = None
    when: frozenset[str] | None = None


@dataclass(frozen=True, kw_only=True)
class Link(Rule):
    first: str
    then: str


@dataclass(frozen=True, kw_only=True)
class Pin(Rule):
    pass


@dataclass(frozen=True, kw_only=True)
class Exclude(Rule):
    pass
