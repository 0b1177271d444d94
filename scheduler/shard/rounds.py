"""Annealing in rounds, each from the best split so far."""

from collections.abc import Callable, Iterable

import numpy as np

from anneal import Sample, solve
from scheduler.shard.bounds import grain, lower_bound
from scheduler.shard.encode import Ints, Workload
from scheduler.shard.instance import Instance
from scheduler.shard.judge import objective
from scheduler.shard.search.makespan import Makespan
from scheduler.shard.search.rejoin import Rejoin

Progress = Callable[[float], None]

# Each round's share of the budget, and its first temperature as a share of the gap to the bound.
# Easy instances end in a short round. No one heat suits all the hard ones, so they take turns.
ROUNDS = (
    (0.01, 0.03),
    (0.02, 0.3),
    (0.03, 0.03),
    (0.04, 0.1),
    (0.05, 1.0),
    (0.08, 0.02),
    (0.15, 0.3),
    (0.22, 0.1),
    (0.25, 0.5),
    (0.15, 0.02),
)
COOLING = 1 / 30
REJOIN_SHARE = 0.02


class Log:
    """The course of all the rounds, as one search that sets out from the baseline."""

    def __init__(self, baseline: int, progress: Progress | None) -> None:
        self.baseline = baseline
        self.steps = 0
        self.trace: list[Sample] = []
        self._best = baseline / 1000
        self._progress = progress

    def add(self, sample: Sample) -> None:
        self._best = min(self._best, sample.best / 1000)
        step, temperature = self.steps + sample.step, sample.temperature / 1000
        self.trace.append(Sample(step, temperature, self._best, self._best))

    def report(self, done: float) -> None:
        if self._progress:
            self._progress(done)


class Rounds:
    def __init__(self, workload: Workload, machines: int, seed: int, log: Log) -> None:
        self.workload = workload
        self.bound = round(lower_bound(workload, machines).seconds * 1000)
        self._instance = Instance(workload, machines)
        self._grain = grain(workload)
        self._seed = seed
        self._log = log

    def improve(self, split: Ints, rounds: Iterable[int]) -> Ints:
        best = objective(self.workload, split, self._instance.machines)
        for number in rounds:
            if best <= self.bound or (number and self._is_near_enough(best)):
                break
            share, heat = ROUNDS[number]
            resplits = self._instance.is_plain and number > 0
            shards = self._instance.shards(split, resplits)
            scale = len(self.workload.scenarios)
            T0 = max(heat * (best - self.bound), self._grain / 2) * scale
            result = solve(
                Makespan(shards, self.workload.rank, self.bound, self._grain),
                steps=self._steps(share, resplits),
                T0=T0,
                T_end=max(T0 * COOLING, self._grain / 7),
                seed=self._seed ^ number,
                callback=self._log.add,
            )
            split, best = np.array(result.x)[self.workload.jobs], int(result.fun)
            self._log.steps += result.nfev
            self._log.report(sum(share for share, _ in ROUNDS[: number + 1]))
        return split

    def rejoin(self, split: Ints) -> Ints:
        if not self.workload.divisible.any():
            return split
        problem = Rejoin(self._instance.shards(split, resplits=False), self.workload.rank)
        steps = self._steps(REJOIN_SHARE, resplits=False)
        result = solve(problem, steps=steps, T0=0, seed=self._seed)
        self._log.steps += result.nfev
        return np.array(result.x)[self.workload.jobs]

    def _is_near_enough(self, objective: int) -> bool:
        """Nobody would notice a gain that is under both a second and a hundredth of a percent."""
        gap = objective - self.bound
        return gap < min(1000, self.bound / 10_000) and objective <= self._log.baseline

    def _steps(self, share: float, resplits: bool) -> int:
        """Compiled, a whole search takes up to about half a second, or more for a vast suite."""
        jobs = int(self.workload.jobs.max()) + 1
        nanoseconds = max(min(30_000 * jobs**3, 600_000_000), 10_000 * jobs)
        return int(share * nanoseconds) // self._instance.step_cost(resplits) + 1
