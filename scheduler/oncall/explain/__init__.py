"""Says why no schedule was found, and what would give one."""

from collections.abc import Callable

from scheduler.oncall.encode import Encoding
from scheduler.oncall.explain.fixes import fixes
from scheduler.oncall.explain.proofs import proofs
from scheduler.oncall.judge import breaches
from scheduler.oncall.model import Team
from scheduler.oncall.optimise import Optimiser
from scheduler.oncall.results import Explanation, NoScheduleError
from scheduler.oncall.search.tiers import HARD


def insist(encoding: Encoding, optimiser: Optimiser, encode: Callable[[Team], Encoding]) -> None:
    """Searches until no hard rule is broken, or raises `NoScheduleError`.

    `encode` sets the same task for a changed team.
    """
    optimiser.lower(HARD, rounds=1)
    if not optimiser.cost(HARD):
        return
    if not proofs(encoding, most=1):
        optimiser.lower(HARD)
        if not optimiser.cost(HARD):
            return
    collisions = breaches(encoding, HARD)
    tried = fixes(encoding, collisions, encode)
    raise NoScheduleError(Explanation(encoding.grid.team, proofs(encoding), collisions, tried))
