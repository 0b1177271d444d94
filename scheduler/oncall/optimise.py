"""Anneals the tiers one after another, from the hard rules down."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

from anneal import Sample, solve

from .encode import Encoding
from .results import Search, Standing
from .search import greedy
from .search.neighbours import Neighbours
from .search.stage import Stage
from .search.tiers import (
    BACK_TO_BACK,
    CHANGES,
    CHURN,
    FINISH,
    HARD,
    POLISH,
    SPREAD,
    TIERS,
    UNFAIR,
    WISH,
    WISHES,
)

Progress = Callable[[float], None] | None


@dataclass(frozen=True)
class Effort:
    """How one tier is annealed. Each round is twice as long as the last."""

    unit: float
    """The rise in cost that is worth 1 in temperature."""
    polish: float
    """What a whole POLISH is worth meanwhile: it leads the way over the tier's plateaus."""
    steps: int
    """For each block, in the first round."""
    rounds: int
    patience: int
    """So many rounds in a row with no gain end the tier."""


EFFORTS = {
    HARD: Effort(unit=0.4, polish=0.002, steps=60, rounds=7, patience=7),
    BACK_TO_BACK: Effort(unit=0.4, polish=0.01, steps=60, rounds=4, patience=2),
    CHANGES: Effort(unit=0.5, polish=0.0, steps=100, rounds=4, patience=2),
    UNFAIR: Effort(unit=1.5, polish=0.3, steps=100, rounds=4, patience=2),
    CHURN: Effort(unit=0.5, polish=0.0, steps=100, rounds=2, patience=1),
    WISHES: Effort(unit=0.5 * WISH, polish=0.3, steps=60, rounds=3, patience=2),
    SPREAD: Effort(unit=WISH**2, polish=0.3, steps=60, rounds=2, patience=1),
    FINISH: Effort(unit=0.3 * POLISH, polish=0.0, steps=100, rounds=1, patience=1),
}
FEWEST_BLOCKS = 50  # A small problem is given as many steps as one of this size.
BARRIER = 1.5
T_END = 0.15


class Optimiser:
    """Holds the best schedule so far in the encoding's roster."""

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
        steps = effort.steps * max(self.size, FEWEST_BLOCKS)
        for round_ in range(rounds or effort.rounds):
            if self.cost(tier) <= self.floors[tier] or idle == effort.patience or not self.size:
                return
            before = self._roster.costs()[: tier + 1]
            self._anneal(tier, steps << round_, round_)
            idle = idle + 1 if self._roster.costs()[: tier + 1] == before else 0

    def search(self) -> Search:
        seconds = perf_counter() - self._started
        last = self._standing(self._steps, self._roster.costs())
        return Search(self._seed, self._steps, seconds, (*self._trace, last))

    def _anneal(self, tier: int, steps: int, round_: int) -> None:
        stage = Stage(
            self._roster, self._neighbours, tier, self.floors, self._weights(tier, round_)
        )

        def watch(sample: Sample) -> None:
            if sample.best < records[-1]:
                records.append(sample.best)
                self._note(self._standing(self._steps + sample.step, stage.least()))
            if self._progress:
                self._progress((tier + 1 - 0.5**round_ * (1 - sample.step / steps / 2)) / TIERS)

        records = [0.0]
        self._runs += 1
        seed = self._seed * 1000 + self._runs
        T_end = T_END / 10 if tier == FINISH else T_END
        result = solve(stage, steps=steps, T0=1.0, T_end=T_end, seed=seed, callback=watch)
        self._steps += result.nfev
        self._roster.load(result.x)

    def _weights(self, tier: int, round_: int) -> list[float]:
        """The first round keeps to what the tiers above have won; later ones may cut through."""
        effort = EFFORTS[tier]
        barrier = BARRIER if round_ % 2 else 1e6
        weights = [barrier / EFFORTS[above].unit for above in range(tier)] + [0.0] * (TIERS - tier)
        weights[FINISH] = effort.polish / POLISH
        weights[tier] = 1 / effort.unit
        return weights

    def _note(self, standing: Standing) -> None:
        self._trace.append(standing)

    def _standing(self, step: int, costs: list[int]) -> Standing:
        seconds = perf_counter() - self._started
        return Standing(
            step, seconds, costs[HARD], costs[BACK_TO_BACK], costs[UNFAIR], costs[WISHES] / WISH
        )
