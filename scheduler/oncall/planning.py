"""Plans a period from nothing."""

from .baseline import round_robin
from .cautions import caution
from .encode import Encoding
from .explain import insist
from .grid import Grid
from .judge import judge
from .model import Schedule, Team
from .optimise import Optimiser, Progress
from .results import Plan
from .search.tiers import BACK_TO_BACK, TIERS


def plan(team: Team, *, seed: int = 0, progress: Progress = None) -> Plan:
    """The best schedule found, beside round-robin's. Raises `NoScheduleError` if none is valid."""
    encoding = _blank(team)
    caution(encoding)
    optimiser = Optimiser(encoding, seed, progress)
    insist(encoding, optimiser, _blank)
    for tier in range(BACK_TO_BACK, TIERS):
        optimiser.lower(tier)
    search, judgement = optimiser.search(), judge(encoding)

    encoding.roster.load(round_robin(encoding))
    return Plan(judgement, judge(encoding), search)


def _blank(team: Team) -> Encoding:
    return Encoding(Grid(team, Schedule.of(team.slots, [None] * len(team.slots)), is_open=True))
