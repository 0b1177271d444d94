"""Every rule and wish, each written once as a `Clause`."""

from collections.abc import Callable, Iterator
from typing import Any

from scheduler.oncall.grid import Grid
from scheduler.oncall.model import Exclude, Limit, Link, Mix, Pin, Rest, Rule
from scheduler.oncall.rules.always import Admitted, Held, NoOverlap, Present
from scheduler.oncall.rules.back_to_back import NoBackToBack
from scheduler.oncall.rules.clause import Clause
from scheduler.oncall.rules.limit import AtLeast, AtMost
from scheduler.oncall.rules.link import Linked
from scheduler.oncall.rules.mix import Mixed
from scheduler.oncall.rules.pin import Excluded, Pinned
from scheduler.oncall.rules.rest import Rested
from scheduler.oncall.rules.same_person import SamePerson
from scheduler.oncall.rules.wishes import Avoided, Preferred

BUILT_IN = (Held, Admitted, Present, NoOverlap, SamePerson, NoBackToBack, Avoided, Preferred)

WRITTEN: dict[type[Rule], tuple[Callable[[Grid, Any], Clause], ...]] = {
    Rest: (Rested,),
    Limit: (AtMost, AtLeast),
    Mix: (Mixed,),
    Link: (Linked,),
    Pin: (Pinned,),
    Exclude: (Excluded,),
}


def clauses(grid: Grid) -> Iterator[Clause]:
    built_in = [clause(grid) for clause in BUILT_IN]
    written = [clause(grid, rule) for rule in grid.team.rules for clause in WRITTEN[type(rule)]]
    return (clause for clause in built_in + written if clause.applies())
