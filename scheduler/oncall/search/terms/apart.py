"""Pairs of slots that one person should not hold."""

from typing import Final, final

from librt.vecs import append
from mypy_extensions import i64

from scheduler.oncall.search.arrays import Array, flags, numbers, zeros
from scheduler.oncall.search.state import Diary, State
from scheduler.oncall.search.term import Flaw, Term

ANYONE: Final = -1


@final
class Apart(Term):
    """A slot clashes with those from its `first` up to its `last` that are marked in `later`.

    It binds `people`, but for the pairs in `exempt`, each with the people whom it excuses.
    """

    def __init__(
        self,
        first: Array,
        last: Array,
        later: Array,
        people: Array,
        exempt: dict[tuple[int, int], set[int]],
    ) -> None:
        super().__init__()
        self._first, self._last = numbers(first), numbers(last)
        self._later, self._people = flags(later), flags(people)
        self._slots: i64 = len(self._first)
        self._exempt = {a * len(self._first) + b: who for (a, b), who in exempt.items()}
        self._earliest = zeros(self._slots)
        reaching: i64 = 0
        for slot in range(self._slots):
            while reaching < slot and self._last[reaching] <= slot:
                reaching += 1
            self._earliest[slot] = reaching
        self.found = zeros(0)

    def concerns(self, slot: i64) -> bool:
        is_reached = self._later[slot] != 0 and self._earliest[slot] < slot
        return is_reached or self._first[slot] < self._last[slot]

    def update(self, state: State, slot: i64, diary: Diary, at: i64, sign: i64) -> None:
        if count := self.clashes(slot, diary, at):
            self.charge(state, diary.person, sign * count)

    def flaws(self, state: State) -> list[Flaw]:
        found = []
        for diary in state.diaries:
            for at in range(diary.count):
                slot = diary.slots[at]
                for index in range(self.clashes(slot, diary, at)):
                    if self.found[index] < slot:
                        found.append(Flaw([self.found[index], slot], diary.person))
        return found

    def clashes(self, slot: i64, diary: Diary, at: i64) -> i64:
        """Counts the diary's slots that clash with this one, and lists them first in `found`."""
        count: i64 = 0
        index = at - 1
        while index >= 0 and diary.slots[index] >= self._earliest[slot]:
            if self.parts(diary.slots[index], slot, diary.person):
                count = self._note(count, diary.slots[index])
            index -= 1
        index = at
        while index < diary.count and diary.slots[index] < self._last[slot]:
            if self.parts(slot, diary.slots[index], diary.person):
                count = self._note(count, diary.slots[index])
            index += 1
        return count

    def parts(self, early: i64, late: i64, person: i64) -> bool:
        if not (self._first[early] <= late < self._last[early] and self._later[late]):
            return False
        if self._exempt and (pair := int(early * self._slots + late)) in self._exempt:
            excused = self._exempt[pair]
            if person in excused or ANYONE in excused:
                return False
        return self._people[person] != 0

    def parts_for_everyone(self, early: i64, late: i64) -> bool:
        return all(self.parts(early, late, person) for person in range(len(self._people)))

    def _note(self, count: i64, slot: i64) -> i64:
        if count == len(self.found):
            self.found = append(self.found, slot)
        self.found[count] = slot
        return count + 1
