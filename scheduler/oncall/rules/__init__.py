"""Every rule and wish, each written once as a `Clause`."""

from collections.abc import Callable, Iterator
from typing import Any

from ..grid import Grid
from ..model import Exclude, Limit, Link, Mix, Pin, Rest, Rule
from .always import Admitted, Held, NoOverlap, Present
from .back_to_back import NoBackToBack
from .clause import Clause
from .limit import AtLeast, AtMost
from .link import Linked
from .mix import Mixed
from .pin import Excluded, Pinned
from .rest import Rested
from .same_person import SamePerson
from .wishes import Avoided, Preferred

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
