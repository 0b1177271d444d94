"""What can be said of any schedule: who carries what, and which rules and wishes it breaks."""

from dataclasses import dataclass
from typing import Literal

from scheduler.oncall.model import Duty, Rule, Schedule, Team


@dataclass(frozen=True)
class Measure:
    """Hours that are shared out fairly. Only a `role` measure has a rotation and a role."""

    kind: Literal["total", "role", "weekend", "night", "holiday"]
    rotation: str | None = None
    role: str | None = None

    def __str__(self) -> str:
        return f"{self.rotation} {self.role}" if self.kind == "role" else self.kind


TOTAL, WEEKEND = Measure("total"), Measure("weekend")
NIGHT, HOLIDAY = Measure("night"), Measure("holiday")


@dataclass(frozen=True, slots=True)
class Load:
    """One person's hours in one measure."""

    person: str
    measure: Measure
    slots: int
    hours: float
    fair: float
    """Their fair share of this period."""
    carried: float
    """The surplus, or if negative the deficit, that history brings into this period."""
    low: float
    high: float
    """Slots come whole, so any hours from `low` to `high` count as fair."""

    @property
    def surplus(self) -> float:
        return self.hours + self.carried - self.fair

    @property
    def is_fair(self) -> bool:
        return self.low <= self.hours <= self.high


@dataclass(frozen=True)
class Breach:
    """One broken rule or unmet wish. The message is a sentence that names the slots."""

    kind: str
    """`empty`, `who`, `away`, `overlap`, `same_person`, `back_to_back`, `avoid`, `prefer`, or the
    name of one of the six rules."""
    message: str
    duties: tuple[Duty, ...]
    person: str | None = None
    rule: Rule | None = None


@dataclass(frozen=True)
class Judgement:
    team: Team
    schedule: Schedule
    loads: tuple[Load, ...]
    """For each of `measures`, every person in order."""
    measures: tuple[Measure, ...]
    """The total, each rotation's roles, and those of weekend, night and holiday that occur."""
    broken: tuple[Breach, ...]
    """The hard rules broken, empty slots included."""
    back_to_back: tuple[Breach, ...]
    unmet: tuple[Breach, ...]
    """The wishes and weighted rules that are not met."""

    @property
    def valid(self) -> bool:
        return not self.broken

    @property
    def unfair(self) -> tuple[Load, ...]:
        return tuple(load for load in self.loads if not load.is_fair)
