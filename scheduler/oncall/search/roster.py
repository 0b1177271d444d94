"""A schedule whose costs follow every change."""

from typing import final

from mypy_extensions import i64

from scheduler.oncall.search.state import NOBODY, State
from scheduler.oncall.search.term import Flaw, Term


@final
class Roster:
    """Starts empty. Terms keep counts of their own, so each serves only one roster."""

    def __init__(self, slots: i64, people: i64, terms: list[Term]) -> None:
        self.state = State(slots, people)
        self.terms = terms
        self._concerned = [[term for term in terms if term.concerns(slot)] for slot in range(slots)]
        for term in terms:
            term.begin(self.state)

    def give(self, slot: i64, person: i64) -> None:
        state = self.state
        holder = state.holders[slot]
        if holder == person:
            return
        terms = self._concerned[slot]
        if holder != NOBODY:
            diary = state.diaries[holder]
            at = diary.position(slot)
            diary.remove(at)
            for term in terms:
                term.update(state, slot, diary, at, -1)
        if person != NOBODY:
            diary = state.diaries[person]
            at = diary.position(slot)
            for term in terms:
                term.update(state, slot, diary, at, 1)
            diary.insert(at, slot)
        state.holders[slot] = person

    def load(self, holders: list[int]) -> None:
        for slot, person in enumerate(holders):
            self.give(slot, person)

    def holders(self) -> list[int]:
        return list(self.state.holders)

    def costs(self) -> list[int]:
        return list(self.state.costs)

    def flaws(self, tier: i64) -> list[Flaw]:
        costly = [term for term in self.terms if term.tier == tier and term.count]
        return [flaw for term in costly for flaw in term.flaws(self.state)]
