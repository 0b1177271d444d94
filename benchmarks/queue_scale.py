"""200 simulated machines and 100,000 tests on one real Redis.

Each machine has its own connection, its own copy of the run's state, and the product's own policy
and pacing. Only its runner is made up: a test is a wait, of 0.3 s on average, with the estimate off
by 30% and the machines' speeds 10% apart. They all run on this one computer, beside Redis, and
can fill its cores. So most are threads of a few processes with a low priority, and four have a
process each, as a real machine has a computer. A claim is timed from making the entry until the
machine has replayed the log and knows what it got. The store's size is Redis's `used_memory` after
the run has been archived as often as the history keeps it.
"""

import gc
import os
import random
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import redis

from benchmarks.measure import Figure
from benchmarks.servers import redis_server
from scheduler.shard.model.observation import Observation
from scheduler.shard.queue.backlog import Backlog
from scheduler.shard.queue.link import Link
from scheduler.shard.queue.machine import Machine, Settings
from scheduler.shard.queue.plan import Job, QueuePlan
from scheduler.shard.queue.stores.address import open_store
from scheduler.shard.queue.suite_store import MOST_TIMES, SuiteStore

MACHINES, TESTS, PROCESSES, ALONE = 200, 100_000, 10, 4
MEAN_SECONDS = 0.3
STAGGER = 0.05


class TimedLink(Link):
    def __init__(self, *arguments: object) -> None:
        super().__init__(*arguments)
        self.claims: list[float] = []

    def _exchange(self) -> None:
        held, start = len(self.machine.claims.tried), time.perf_counter()
        super()._exchange()
        if len(self.machine.claims.tried) > held:
            self.claims.append(time.perf_counter() - start)


def run(data: Path | None) -> Iterator[Figure]:
    with redis_server() as port, ProcessPoolExecutor(PROCESSES + ALONE) as pool:
        url = f"redis://127.0.0.1:{port}"
        store = SuiteStore(open_store(url), "large", None)
        log = store.log_of(store.publish("0", _plan()))
        parts = [range(number, number + 1) for number in range(1, ALONE + 1)]
        parts += [range(ALONE + 1 + at, MACHINES + 1, PROCESSES) for at in range(PROCESSES)]
        claims = list(pool.map(_machines, [url] * len(parts), parts))
        assert log.catch_up().missing == []
        for run in range(MOST_TIMES // TESTS):
            store.archive(str(run), log)
        megabytes = redis.Redis(port=port).info("memory")["used_memory"] / 2**20
    work = f"{MACHINES} machines, {TESTS:,} tests"
    for who, times in (("with a process each", claims[:ALONE]), ("as threads", claims[ALONE:])):
        median, p99 = np.quantile(np.concatenate(times), [0.5, 0.99]) * 1000
        claim = f"median {median:.1f} ms, 99th percentile {p99:.1f} ms"
        yield Figure(f"{work}: claims of those {who}", claim, "", "under 20 ms", bool(p99 < 20))
    yield Figure(f"{work}: the store", f"{megabytes:.0f} MB", "", "under 100 MB", megabytes < 100)


def _plan() -> QueuePlan:
    rng = random.Random(0)
    jobs = []
    for number in range(TESTS):
        file = f"tests/part_{number // 2000}/test_module_{number // 25}.py"
        seconds = round(rng.expovariate(1 / MEAN_SECONDS), 3) + 0.001
        jobs.append(Job((f"{file}::test_{rng.getrandbits(64):x}",), (seconds,), file))
    return QueuePlan(jobs, [TESTS // MACHINES] * MACHINES)


def _machines(url: str, numbers: range) -> list[float]:
    plan = SuiteStore(open_store(url), "large", None).plan_of("0")
    # The machines of a process share one plan, which is prepared before any of them is timed.
    _ = plan.positions, plan.numbers, plan.job_of, plan.long
    gc.disable()
    os.nice(19 if len(numbers) > 1 else 0)
    with ThreadPoolExecutor(len(numbers)) as pool:
        timed = pool.map(lambda number: _machine(url, plan, number), numbers)
        return [seconds for claims in timed for seconds in claims]


def _machine(url: str, plan: QueuePlan, number: int) -> list[float]:
    time.sleep(5 + number * STAGGER)
    rng, woken = random.Random(number), threading.Event()
    slowness = rng.lognormvariate(0, 0.1)
    log = SuiteStore(open_store(url), "large", None).log_of(plan)
    backlog = Backlog(plan, workers=1, live=True)
    machine = Machine(os.urandom(4).hex(), log.catch_up(), backlog, Settings(number))
    link = TimedLink(machine, log, woken.set)
    link.open()
    while not machine.has_left:
        with link.changed:
            if backlog.waiting and not backlog.runner_is_up:
                backlog.runner_started()
            batch = machine.next_batch()
            if batch and batch.last:
                backlog.runner_exited(0, False, 1.0, link.clock())
                link.changed.notify()
            test = next(iter(backlog.in_flight.tests), None)
            if test:
                backlog.in_flight.start(test, link.clock())
        if not test:
            woken.wait(1)
            woken.clear()
            continue
        seconds = backlog.in_flight.tests[test].estimate * slowness * rng.lognormvariate(0, 0.3)
        time.sleep(seconds)
        with link.changed:
            backlog.ended(Observation(test, seconds), link.clock())
            link.changed.notify()
    return link.claims
