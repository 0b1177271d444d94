"""`pin` and `exclude`: slots that go to, or never go to, certain people."""

from typing import TypeVar

from reports import listed
from scheduler.oncall.grid import Mask
from scheduler.oncall.model import Exclude, Pin
from scheduler.oncall.rules.clause import Written
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.terms.barred import Barred

R = TypeVar("R", Pin, Exclude)


class Barring(Written[R]):
    def unwanted(self) -> Mask:
        return self.who

    def barred(self) -> Mask:
        return self.rows[:, None] & self.unwanted()

    def encode(self) -> Term:
        return Barred(self.grid.judged & self.rows, self.barred())


class Pinned(Barring[Pin]):
    kind = "pin"

    def unwanted(self) -> Mask:
        return ~self.who

    def tell(self, flaw: Flaw) -> str:
        wanted = listed(sorted(self.rule.who))
        return f"{self.name(flaw)} holds {self.labels(flaw)} in place of {wanted}"


class Excluded(Barring[Exclude]):
    kind = "exclude"

    def tell(self, flaw: Flaw) -> str:
        return f"{self.name(flaw)} holds {self.labels(flaw)}"
