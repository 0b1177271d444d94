"""The one piece that a rule is to the search, to `check` and to the explanations."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from reports import listed
from scheduler.oncall.grid import Grid, Mask
from scheduler.oncall.judgement import Breach
from scheduler.oncall.model import Rule, Team
from scheduler.oncall.search.state import NOBODY, State
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.tiers import HARD, WISH, WISHES

R = TypeVar("R", bound=Rule)


@dataclass(frozen=True)
class Fix:
    """A changed team, and the change in words that go before "a schedule exists"."""

    words: str
    team: Team


@dataclass(frozen=True)
class Ceiling:
    """The most of some rows that `people` can hold in the period: each, or else all together."""

    rows: Mask
    people: Mask
    most: float
    each: bool = True


class Clause(ABC):
    kind: ClassVar[str]

    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    @abstractmethod
    def encode(self) -> Term:
        """The term that finds where the clause is broken."""

    @abstractmethod
    def tell(self, flaw: Flaw) -> str:
        """One of the term's flaws in words, with no full stop."""

    def applies(self) -> bool:
        return True

    def price(self) -> tuple[int, int]:
        """The tier of a breach, and its cost there."""
        return HARD, 1

    def barred(self) -> Mask | None:
        """Who may never hold which row, whatever else they hold. It shapes the fair shares."""
        return None

    def ceilings(self) -> Iterator[Ceiling]:
        """What caps people's fair shares."""
        return iter(())

    def proofs(self, allowed: Mask) -> Iterator[str]:
        """Counts that show the clause cannot be kept, given who is `allowed` to hold each row."""
        return iter(())

    def loosened(self) -> Sequence[Fix]:
        """Looser forms to try, the smallest change first."""
        return ()

    def tell_barred(self, names: list[str]) -> str:
        """Why these people cannot take some slot."""
        return f"{self.title} bars {listed(names)}"

    @property
    def title(self) -> str:
        return f"the {self.kind} rule"

    @cached_property
    def term(self) -> Term:
        return self.encode().priced(*self.price())

    def breaches(self, state: State) -> list[Breach]:
        flaws = self.term.flaws(state) if self.term.count else []
        return [self.breach(flaw, state) for flaw in flaws]

    def breach(self, flaw: Flaw, state: State) -> Breach:
        duties = tuple(self.grid.duty(row, state.holders[row]) for row in flaw.slots)
        person = None if flaw.person == NOBODY else self.name(flaw)
        return Breach(self.kind, f"{self.tell(flaw)}.", duties, person)

    def name(self, flaw: Flaw) -> str:
        return self.grid.names[flaw.person]

    def labels(self, flaw: Flaw) -> str:
        return listed(map(self.grid.label, flaw.slots), most=8)


class Written(Clause, Generic[R]):
    """A rule from the team file."""

    def __init__(self, grid: Grid, rule: R) -> None:
        super().__init__(grid)
        self.rule = rule
        self.rows = grid.selected(rule)
        self.who = grid.people(rule.who)

    def applies(self) -> bool:
        return bool((self.rows & self.grid.judged).any())

    def price(self) -> tuple[int, int]:
        weight = self.rule.weight
        return (HARD, 1) if weight is None else (WISHES, max(1, round(weight * WISH)))

    def loosened(self) -> Sequence[Fix]:
        return [self.fix("made a wish, by `weight: 1`", replace(self.rule, weight=1))]

    def breach(self, flaw: Flaw, state: State) -> Breach:
        message = f"{self.tell(flaw)}, against {self.title}."
        return replace(super().breach(flaw, state), message=message, rule=self.rule)

    def fix(self, words: str, rule: R) -> Fix:
        team = self.grid.team
        rules = tuple(rule if old is self.rule else old for old in team.rules)
        return Fix(f"With {self.title} {words}", replace(team, rules=rules))

    @property
    def title(self) -> str:
        place = self.rule.place
        line = f" on line {place.line}" if place and place.line else ""
        return super().title + line
