"""Says why no schedule was found, and what would give one."""

from collections.abc import Callable

from ..encode import Encoding
from ..judge import breaches
from ..model import Team
from ..optimise import Optimiser
from ..results import Explanation, NoScheduleError
from ..search.tiers import HARD
from .fixes import fixes
from .proofs import proofs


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
