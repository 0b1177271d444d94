"""Slots that certain people should not hold."""

from typing import final

from mypy_extensions import i64

from scheduler.oncall.search.arrays import Array, flags, numbers
from scheduler.oncall.search.state import NOBODY, Diary, State
from scheduler.oncall.search.term import Flaw, Term


@final
class Barred(Term):
    """`table` is true where a person is barred from a slot. Only the rows of `slots` count."""

    def __init__(self, slots: Array, table: Array) -> None:
        super().__init__()
        self.slots, self.rows = slots, table[slots]
        self._row_of = numbers(slots.cumsum() * slots - 1)
        self._barred = flags(self.rows)
        self._people: i64 = table.shape[1]

    def concerns(self, slot: i64) -> bool:
        return self._row_of[slot] >= 0

    def update(self, state: State, slot: i64, diary: Diary, at: i64, sign: i64) -> None:
        if self.bars(slot, diary.person):
            self.charge(state, diary.person, sign)

    def flaws(self, state: State) -> list[Flaw]:
        found = []
        for slot in range(len(state.holders)):
            person = state.holders[slot]
            if person != NOBODY and self.bars(slot, person):
                found.append(Flaw([slot], person))
        return found

    def bars(self, slot: i64, person: i64) -> bool:
        row = self._row_of[slot]
        return row >= 0 and self._barred[row * self._people + person] != 0
