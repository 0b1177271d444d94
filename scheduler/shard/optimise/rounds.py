"""Annealing in rounds, each from the best split so far."""

from collections.abc import Iterable
from math import log, sqrt

import numpy as np

from anneal import Result, Sample, solve
from scheduler.progress import Progress
from scheduler.shard.bounds import grain, lower_bound
from scheduler.shard.encode import Ints, Workload
from scheduler.shard.judge import objective
from scheduler.shard.optimise.heats import EARLY, FIRST, PACK, Round, late
from scheduler.shard.optimise.instance import Instance
from scheduler.shard.search.makespan import Makespan
from scheduler.shard.search.rejoin import Rejoin

REJOIN_SHARE = 0.02
REJOIN_STEPS_A_TEST = 500


class Log:
    """The course of all the rounds, as one search that sets out from the baseline."""

    def __init__(self, baseline: int, progress: Progress | None) -> None:
        self.baseline = baseline
        self.steps = 0
        self.trace: list[Sample] = []
        self._best = baseline / 1000
        self._spent = 0.0
        self._progress = progress

    def add(self, result: Result[list[int]], share: float) -> None:
        for sample in result.trace:
            self._best = min(self._best, sample.best / 1000)
            step, temperature = self.steps + sample.step, sample.temperature / 1000
            self.trace.append(Sample(step, temperature, self._best, self._best))
        self.steps += result.nfev
        self._spent += share
        if self._progress:
            self._progress(min(self._spent, 1.0))


class Rounds:
    def __init__(self, workload: Workload, machines: int, seed: int, log: Log) -> None:
        self.workload = workload
        self.bound = round(lower_bound(workload, machines).seconds * 1000)
        self._instance = Instance(workload, machines)
        self.late = late(self._instance)
        self._grain = grain(workload)
        self._seeds = np.random.default_rng(seed)
        self._log = log

    def improve(self, split: Ints, rounds: Iterable[Round]) -> Ints:
        best = objective(self.workload, split, self._instance.machines)
        for this in rounds:
            # Two rounds are cheap, and often close a small gap and so prove the plan optimal.
            if best <= self.bound or (this not in EARLY[:2] and self.is_near_enough(best)):
                break
            gap = best - self.bound
            result = self._pack(split) if this is PACK else self._anneal(split, gap, this)
            self._log.add(result, this.share)
            split, best = self._by_test(result), int(result.fun)
        return split

    def rejoin(self, split: Ints) -> Ints:
        if not self.workload.divisible.any():
            return split
        problem = Rejoin(self._instance.shards(split, resplits=False), self.workload.rank)
        most = REJOIN_STEPS_A_TEST * len(split)
        steps = min(most, self._instance.steps(REJOIN_SHARE, resplits=False))
        result = solve(problem, steps=steps, T0=0, seed=self._next_seed())
        self._log.add(result, REJOIN_SHARE)
        return self._by_test(result)

    def is_near_enough(self, best: int) -> bool:
        """Nobody would notice a gain that is under both a second and a hundredth of a percent."""
        gap = best - self.bound
        return gap < 1000 and gap * 10_000 <= self.bound and best <= self._log.baseline

    def _anneal(self, split: Ints, gap: int, this: Round) -> Result[list[int]]:
        resplits = self._instance.is_plain and this is not FIRST
        shards = self._instance.shards(split, resplits)
        # Above this, some machine is always a grain late by chance. Far below, none goes uphill.
        calm = self._grain / log(4 * self._instance.machines)
        T0 = max(this.heat * gap, calm) * len(self.workload.scenarios)
        # A resplit lands on its two machines' best at any heat, so it needs little cooling.
        cooling = 4 if resplits else 30
        return solve(
            Makespan(shards, self.workload.rank, self.bound, self._grain),
            steps=self._instance.steps(this.share, resplits),
            T0=T0,
            T_end=max(T0 / cooling, calm / 2),
            seed=self._next_seed(),
            trace=True,
        )

    def _pack(self, split: Ints) -> Result[list[int]]:
        T0 = PACK.heat * sqrt(self._grain)
        return solve(
            self._instance.packing(split, self.bound, self._grain),
            steps=self._instance.steps(PACK.share, resplits=False),
            T0=T0,
            T_end=T0 / 2,
            seed=self._next_seed(),
            trace=True,
        )

    def _by_test(self, result: Result[list[int]]) -> Ints:
        return np.array(result.x, dtype=np.int64)[self.workload.jobs]

    def _next_seed(self) -> int:
        return int(self._seeds.bit_generator.random_raw()) >> 1
