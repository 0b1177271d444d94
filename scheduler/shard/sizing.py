"""How many machines are worth having."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from itertools import islice, takewhile
from typing import Any

from scheduler import limits
from scheduler.errors import Faults
from scheduler.shard.bounds import lower_bound, obstacles
from scheduler.shard.judge import machine_times, objective
from scheduler.shard.model import Model
from scheduler.shard.optimise import Progress, optimise
from scheduler.shard.planning import Source, Tests, prepare
from scheduler.shard.results import Size, Sizing

USUAL_COUNTS = (*range(1, 17), 20, 24, 32, 48, 64)
LONGEST_SHOWN = 5
MOST_SHOWN = 100


def size(
    timings: Source,
    *,
    target: float | None = None,
    startup: float = 0.0,
    price: float | None = None,
    tests: Tests = None,
    progress: Progress | None = None,
    **options: Any,
) -> Sizing:
    """The wait and the cost for each number of machines, and the fewest that meet a target.

    `target` and `startup` are in seconds, and the target includes start-up. `price` is that of
    one machine for one minute. The rest is as in `plan`, which does as well or better.
    """
    _check(target=target, startup=startup, price=price)
    model, _, _, workload = prepare(timings, tests, Model(**options))
    counts = range(1, min(len(set(workload.ties.tolist())) or 1, limits.MACHINES.most) + 1)

    def wait(ms: float) -> float:
        return round(startup + ms / 1000, 3)

    @cache
    def bound(machines: int) -> float:
        return wait(lower_bound(workload, machines).seconds * 1000)

    @cache
    def sized(machines: int, quick: bool = True) -> Size:
        found = optimise(workload, machines, model.seed, quick)
        seconds = wait(objective(workload, found.assignment, machines))
        if quick and target is not None and bound(machines) <= target < seconds:
            return sized(machines, quick=False)
        baseline = wait(objective(workload, found.lpt, machines))
        billed = sum(map(wait, machine_times(workload, found.assignment, machines).tolist()))
        cost = None if price is None else price * billed / 60
        return Size(machines, seconds, baseline, bound(machines), round(billed, 3), cost)

    fewest = None
    if target is not None:
        possible = counts[bisect_left(counts, True, key=lambda count: bound(count) <= target) :]
        fewest = _first(possible, lambda count: sized(count).seconds <= target)

    sizes = {count: sized(count) for count in ([fewest - 1, fewest] if fewest else []) if count}
    for done, count in enumerate(USUAL_COUNTS):
        sizes[count] = sized(count)
        if progress:
            progress(done / len(USUAL_COUNTS))
        if count == counts[-1] or sizes[count].seconds <= bound(counts[-1]):
            break

    longest = obstacles(workload)
    if target is None:
        in_the_way = islice(longest, LONGEST_SHOWN)
    else:
        in_the_way = islice(
            takewhile(lambda job: wait(job.seconds * 1000) > target, longest), MOST_SHOWN
        )
    return Sizing(
        tuple(sizes[count] for count in sorted(sizes)),
        fewest,
        tuple(in_the_way),
        target,
        startup,
        price,
        model,
    )


def _check(**amounts: float | None) -> None:
    with Faults() as faults:
        for name, amount in amounts.items():
            if amount is not None and not 0 <= amount < math.inf:
                faults.add(f"The {name} must be 0 or more, not {amount}.")


def _first(counts: range, suffices: Callable[[int], bool]) -> int | None:
    """Each try is a search, and the answer is mostly near the start: gallop, then bisect."""
    end = 1
    while end < len(counts) and not suffices(counts[end - 1]):
        end *= 2
    near = counts[end // 2 : end]
    return next(iter(near[bisect_left(near, True, key=suffices) :]), None)
