"""Anneals the tiers one after another, from the hard rules down."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from anneal import Sample, solve

from .encode import Encoding
from .results import Search, Standing
from .search import greedy, tiers
from .search.neighbours import Neighbours
from .search.stage import Stage
from .search.tiers import FINISH, POLISH, TIERS, WISH

Progress = Callable[[float], None] | None


@dataclass(frozen=True)
class Effort:
    """How one tier is annealed, in rounds that grow longer."""

    heat: float
    """The starting temperature, in the tier's own cost."""
    polish: float
    """What one POLISH of FINISH weighs against that: it leads the way over the tier's plateaus."""
    rounds: int
    patience: int
    """So many rounds in a row with no gain end the tier."""
    cooling: float = 0.15


EFFORTS = {
    tiers.HARD: Effort(heat=0.5, polish=0.002, rounds=10, patience=10),
    tiers.BACK_TO_BACK: Effort(heat=0.4, polish=0.002, rounds=6, patience=3),
    tiers.CHANGES: Effort(heat=0.5, polish=0.0, rounds=6, patience=3),
    tiers.UNFAIR: Effort(heat=1.0, polish=0.3, rounds=6, patience=2),
    tiers.CHURN: Effort(heat=0.5, polish=0.0, rounds=3, patience=2),
    tiers.WISHES: Effort(heat=0.5 * WISH, polish=0.1, rounds=4, patience=2),
    tiers.SPREAD: Effort(heat=WISH**2, polish=0.1, rounds=2, patience=2),
    tiers.FINISH: Effort(heat=0.3 * POLISH, polish=0.0, rounds=1, patience=1, cooling=0.02),
}

STEPS_A_BLOCK = 100
STEPS_A_FLAW = 8_000
FEWEST_STEPS, MOST_STEPS = 5_000, 2_000_000
GROWTH = 1.5
# Every second round is this much hotter, and may cut through the tiers above its own.
HOTTER = 3.0
BARRIER, WALL = 1.0, 1e9


class Optimiser:
    """Keeps the best schedule so far in the encoding's roster.

    A tier is done when its cost is down to its entry in `floors`. No round is given more steps
    than `size` blocks call for.
    """

    def __init__(self, encoding: Encoding, seed: int, progress: Progress = None) -> None:
        self._started = perf_counter()
        self._roster, self._seed, self._progress = encoding.roster, seed, progress
        options = encoding.options()
        self._neighbours = Neighbours(self._roster, options, encoding.grid.holders.tolist())
        self._runs = self._steps = 0
        self.floors = [0] * TIERS
        self.size = len(encoding.blocks)
        greedy.fill(self._roster, options)
        self._trace = [self._standing(0, self._roster.costs())]

    def cost(self, tier: int) -> int:
        return self._roster.costs()[tier]

    def lower(self, tier: int, rounds: int | None = None) -> None:
        effort, idle = EFFORTS[tier], 0
        for round_ in range(rounds or effort.rounds):
            if self.cost(tier) <= self.floors[tier] or idle == effort.patience or not self.size:
                return
            before = self._roster.costs()[: tier + 1]
            self._anneal(tier, self._budget(tier, round_), round_)
            idle = idle + 1 if self._roster.costs()[: tier + 1] == before else 0

    def search(self) -> Search:
        last = self._standing(self._steps, self._roster.costs())
        return Search(self._seed, self._steps, last.seconds, (*self._trace, last))

    def _budget(self, tier: int, round_: int) -> int:
        """Moves are aimed, so a few flaws in a large schedule need few steps."""
        steps = STEPS_A_BLOCK * self.size
        if flaws := self._roster.flaws(tiers.WISHES if tier == tiers.SPREAD else tier):
            steps = min(steps, STEPS_A_FLAW * len(flaws))
        return min(int(max(steps, FEWEST_STEPS) * GROWTH**round_), MOST_STEPS)

    def _anneal(self, tier: int, steps: int, round_: int) -> None:
        weights = _weights(tier, is_bold=round_ % 2 == 1)
        stage = Stage(self._roster, self._neighbours, tier, self.floors, weights)
        record = -1.0

        def watch(sample: Sample) -> None:
            nonlocal record
            if sample.best < record:
                record = sample.best
                self._trace.append(self._standing(self._steps + sample.step, stage.least()))
            if self._progress:
                self._progress((tier + 1 - 0.5**round_ * (1 - sample.step / steps / 2)) / TIERS)

        self._runs += 1
        seed = (self._seed * 1000 + self._runs) % 2**63
        T_end = EFFORTS[tier].cooling / (HOTTER if round_ % 2 else 1)
        result = solve(stage, steps=steps, T0=1.0, T_end=T_end, seed=seed, callback=watch)
        self._steps += result.nfev
        self._roster.load(result.x)

    def _standing(self, step: int, costs: list[int]) -> Standing:
        return Standing(
            step=step,
            seconds=perf_counter() - self._started,
            broken=costs[tiers.HARD],
            back_to_back=costs[tiers.BACK_TO_BACK],
            unfair=costs[tiers.UNFAIR],
            unmet=costs[tiers.WISHES] / WISH,
        )


def _weights(tier: int, is_bold: bool) -> list[float]:
    """Scaled so that every round starts at a temperature of 1."""
    effort = EFFORTS[tier]
    weights = [(BARRIER if is_bold else WALL) / EFFORTS[above].heat for above in range(tier)]
    weights += [0.0] * (TIERS - tier)
    weights[FINISH] = effort.polish / POLISH
    weights[tier] = 1 / effort.heat
    return [w / HOTTER if is_bold and t >= tier else w for t, w in enumerate(weights)]
