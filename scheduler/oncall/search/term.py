"""What the search, the judge and the explanations ask of any cost."""

from typing import final

from mypy_extensions import i64

from scheduler.oncall.search.state import Diary, State


@final
class Flaw:
    """One place where a term has a cost.

    If `person` `lacks` something, they should take one of `slots`. Otherwise one of `slots`
    should change hands.
    """

    def __init__(self, slots: list[int], person: i64, lacks: bool = False) -> None:
        self.slots = slots
        self.person = person
        self.lacks = lacks


class Term:
    """A cost that is kept up to date as slots are taken and given up."""

    def __init__(self) -> None:
        self.tier: i64 = 0
        self.weight: i64 = 1
        self.count: i64 = 0

    def priced(self, tier: i64, weight: i64 = 1) -> "Term":
        self.tier, self.weight = tier, weight
        return self

    def begin(self, state: State) -> None:
        """Charges what an empty schedule costs."""

    def concerns(self, slot: i64) -> bool:
        """Whether `update` needs to hear of this slot."""
        raise NotImplementedError

    def update(self, state: State, slot: i64, diary: Diary, at: i64, sign: i64) -> None:
        """A person takes the slot (`sign` is 1) or gives it up (-1).

        Either way `state` is as it is without the slot, whose place in their diary is `at`.
        """
        raise NotImplementedError

    def flaws(self, state: State) -> list[Flaw]:
        raise NotImplementedError

    def charge(self, state: State, person: i64, count: i64) -> None:
        self.count += count
        state.charge(self.tier, person, count * self.weight)
