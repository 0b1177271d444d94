"""The search for the best split."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from anneal import Sample
from scheduler.shard.baselines import longest_first, lpt, pour
from scheduler.shard.encode import Ints, Workload, totals
from scheduler.shard.judge import objective
from scheduler.shard.rounds import ROUNDS, Log, Progress, Rounds

FIRST_ROUNDS = 4
# Set-up and idle workers make the bound too low a level to pour to, by an unknown amount.
LEVELS = (1.0, 1.03, 1.1)
# The search keeps a count for each machine and each file that it may split.
MOST_COUNTS = 4_000_000


@dataclass(frozen=True, eq=False)
class Found:
    assignment: Ints
    """A machine, from 0, for each test."""
    steps: int
    trace: tuple[Sample, ...]
    """The best objective so far, in seconds."""


def optimise(
    workload: Workload,
    machines: int,
    seed: int = 0,
    quick: bool = False,
    progress: Progress | None = None,
) -> Found:
    """Never worse than LPT. A `quick` search is the start of the full one, so is never better."""
    baseline = lpt(workload, machines)
    if not workload.tests:
        return Found(baseline, 0, ())
    score = partial(objective, workload, machines=machines)
    log = Log(score(baseline), progress)
    free = Rounds(_with_few_divisible(workload, machines), machines, seed, log)

    # Of equally good splits the first is chosen, so those that keep files whole come first.
    splits = []
    if free.workload.divisible.any():
        whole = Rounds(workload.whole(), machines, seed, log)
        if whole.bound <= log.baseline:
            splits.append(
                whole.improve(longest_first(whole.workload, machines), range(FIRST_ROUNDS))
            )
    if not splits or score(splits[0]) > free.bound:
        poured = [pour(free.workload, machines, int(free.bound * level)) for level in LEVELS]
        start = min([*splits, *poured], key=score) if free.workload.divisible.any() else baseline
        split = free.improve(start, range(FIRST_ROUNDS))
        if not quick:
            split = free.improve(split, range(FIRST_ROUNDS, len(ROUNDS)))
        splits.append(free.rejoin(split))
    return Found(min([*splits, baseline], key=score), log.steps, tuple(log.trace))


def _with_few_divisible(workload: Workload, machines: int) -> Workload:
    """Splitting pays for long files, so those are the ones that stay divisible in a vast suite."""
    work = totals(workload.files, workload.durations) * workload.divisible
    return workload.whole(but=np.argsort(-work, kind="stable")[: MOST_COUNTS // machines])
