"""Slots, and who holds them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from zoneinfo import ZoneInfo

from scheduler.errors import Place
from scheduler.oncall.model.row import Row


@dataclass(frozen=True, slots=True)
class Slot:
    """One role of one shift."""

    start: datetime
    end: datetime
    rotation: str
    shift: str
    role: str
    zone: ZoneInfo
    day: date
    """The date on which it starts, in the rotation's zone."""
    turn: int
    """Counts the rotation's shifts: 0 is the period's first, and history's are negative."""
    who: frozenset[str] = field(compare=False, repr=False)
    """The people whom the rotation's and the shift's `who` admit."""
    week: date | None = None
    """With `same_person`: slots alike in rotation, shift, role and week go to one person."""

    def __str__(self) -> str:
        start = self.start.astimezone(self.zone)
        return f"{self.rotation} {self.role} from {start:%Y-%m-%d %H:%M}"


@dataclass(frozen=True, slots=True)
class Duty:
    """One row of a schedule: a slot or a part of one, and its holder, if it has one."""

    slot: Slot
    start: datetime
    end: datetime
    person: str | None
    place: Place | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Note:
    """A cell in a column of the user's own. It stays where it is, whoever holds the slot."""

    slot: Slot
    moment: datetime
    heading: str
    text: str


@dataclass(frozen=True)
class Schedule:
    """Duties in the order of their slots. A slot's duties adjoin, and fill it exactly."""

    duties: tuple[Duty, ...] = ()
    strays: tuple[Row, ...] = ()
    """The file's rows that fit no slot. They count for nothing, but are written out again."""
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, slots: Iterable[Slot], people: Iterable[str | None]) -> "Schedule":
        """The schedule that gives each whole slot to one person, or to nobody."""
        pairs = zip(slots, people, strict=True)
        return cls(tuple(Duty(slot, slot.start, slot.end, person) for slot, person in pairs))
