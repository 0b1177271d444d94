"""Work stealing on the next run of real histories, replayed with the queue's own policy.

For each of the last 12 runs of each file in `histories/`, Evenly plans from the earlier runs, on 4
to 8 machines by turns. LPT and the longest-first queue get the same estimates, which is more than
their users have. The score is the excess over a lower bound: the time in which the machines could
do the work if it were divisible, or the earliest end of the longest test.

With uneven machines, speeds are log-normal with a deviation of 10%, starts are uniform over 30 s,
and each later start of the runner takes 5 s. Each run gets five draws. A live runner takes work in
one process, so Evenly seldom restarts it. The longest-first queue is shown both ways: with no
restarts, and restarting for each batch, with the best of three batch sizes.
"""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import Figure
from scheduler import shard
from scheduler.errors import InputWarning
from scheduler.shard.queue.plan import QueuePlan, queue_plan
from scheduler.shard.queue.simulation import Host, World, one_queue_makespan, stealing_makespan

RESTART = 5.0
PARTS = (0.3, 0.5, 0.7)


def run(data: Path | None) -> Iterator[Figure]:
    if not data:
        return
    runs = [each for path in sorted((data / "histories").glob("*.csv")) for each in _runs(path)]
    alike = pd.DataFrame(_excesses(*each) for each in runs).mean()
    yield Figure(
        "Excess on the next run of a real history",
        f"{alike['live']:.1%}",
        f"LPT {alike['lpt']:.1%}, one longest-first queue {alike['queue']:.1%}",
        "a quarter of LPT's, half of the queue's",
        bool(alike["live"] <= min(alike["lpt"] / 4, alike["queue"] / 2)),
    )
    rng = np.random.default_rng(0)
    uneven = pd.DataFrame(
        _excesses(plan, replace(world, hosts=_hosts(rng, plan.machines)), lpt)
        for plan, world, lpt in runs * 5
    ).mean()
    restarting = uneven[list(PARTS)].min()
    for kind, name in (("live", "a live runner"), ("batches", "a runner that needs batches")):
        yield Figure(
            f"The same on uneven machines, {name}",
            f"{uneven[kind]:.1%}",
            f"LPT {uneven['lpt']:.1%}, a queue that restarts {restarting:.1%}"
            + (f" (one that does not, {uneven['queue']:.1%})" if kind == "live" else ""),
            "a third of either",
            bool(uneven[kind] <= min(uneven["lpt"], restarting) / 3),
        )


def _runs(path: Path) -> Iterator[tuple[QueuePlan, World, list[list[str]]]]:
    timings = shard.read_timings(path)
    rows, age = timings.observations, timings.ages["runs"]
    for now, machines in zip(range(min(12, age.max())), cycle(range(4, 9))):
        seconds = rows[age == now].groupby("test")["seconds"].mean().to_dict()
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            made = shard.plan(
                shard.Timings(rows[age > now]), machines, tests=[*seconds], quick=True
            )
        plan = replace(queue_plan(made.saved(), made.suite, made.estimates), startup=RESTART)
        tests = {test.id: test for test in made.suite.tests}
        world = World(tests, seconds, {}, [Host()] * machines, restart=RESTART)
        yield plan, world, made.lpt.timeline.groupby("machine")["test"].agg(list).tolist()


def _hosts(rng: np.random.Generator, count: int) -> list[Host]:
    return [Host(rng.uniform(0, 30), rng.lognormal(0, 0.1)) for _ in range(count)]


def _excesses(plan: QueuePlan, world: World, lpt: list[list[str]]) -> dict[str | float, float]:
    hosts, seconds, batches = world.hosts, world.seconds, replace(world, live=False)
    work = sum(seconds.values()) + sum(host.start / host.slowness for host in hosts)
    bound = max(
        work / sum(1 / host.slowness for host in hosts),
        min(host.start + host.slowness * max(seconds.values()) for host in hosts),
    )
    makespans: dict[str | float, float] = {
        "live": stealing_makespan(plan, world),
        "batches": stealing_makespan(plan, batches),
        "queue": one_queue_makespan(plan, world),
        "lpt": max(
            host.start + host.slowness * sum(map(seconds.__getitem__, share))
            for host, share in zip(hosts, lpt, strict=False)
        ),
        **{part: one_queue_makespan(plan, batches, part) for part in PARTS},
    }
    return {method: makespan / bound - 1 for method, makespan in makespans.items()}
