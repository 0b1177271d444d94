"""The queue's machines, with made-up runners and a store in memory, under random delays and faults.

Each machine has its own copy of the state, and its entry reaches the log some steps after it was
made. What ran is counted by the runners, and not by the queue.
"""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scheduler.shard.model.observation import Observation, Status
from scheduler.shard.queue.backlog import Backlog
from scheduler.shard.queue.log import RunLog
from scheduler.shard.queue.machine import Machine, Settings
from scheduler.shard.queue.plan import Job, QueuePlan
from scheduler.shard.queue.stores.store import StoreError

LEASE = 30


class MemoryStore:
    name = "memory"

    def __init__(self):
        self.log = b""

    def append(self, key, data, offset, ttl):
        self.log += data
        return self.log[offset:]


class CIJob:
    def __init__(self, run, number):
        self.run, self.number, self.code = run, number, None
        self.log = RunLog(run.store, "log", run.plan)
        self.log.catch_up()
        self.backlog = Backlog(run.plan, run.workers, run.live)
        settings = Settings(number, LEASE, only_failed=run.rng.random() < 0.5)
        self.machine = Machine(str(run.rng.random()), self.log.state, self.backlog, settings)
        self.entry = self.reply = None
        self.spoke = run.now
        self.given, self.running, self.is_last_batch = [], [], False
        for _ in range(3):
            self.talk()
        if not self.machine.member and not self.machine.is_alone:
            self.code = 2

    def talk(self):
        run, machine = self.run, self.machine
        if machine.is_alone or machine.has_left:
            return
        if self.reply is not None:
            self.log.replay(self.reply)
            machine.receive(run.now)
            self.entry = self.reply = None
        elif self.entry is None:
            self.entry = machine.entry(run.now)
        else:
            try:
                for _ in range(run.rng.choice([1, 1, 1, 2])):  # A dropped connection is retried.
                    self.reply = self.log.exchange(self.entry)
            except StoreError:
                machine.go_on_alone()
            self.spoke = run.now

    def work(self):
        run, machine, backlog = self.run, self.machine, self.backlog
        if machine.has_left or (machine.is_alone and machine.may_leave()):
            self.code = 143 if machine.interrupted else machine.exit_code()
        elif backlog.stopped:
            self.exit(1)
        elif backlog.waiting and not backlog.runner_is_up:
            backlog.runner_started()
        elif batch := machine.next_batch():
            self.given += batch.tests
            self.is_last_batch = batch.last
        elif self.given and len(self.running) < run.workers:
            self.running.append(self.given.pop(0))
            backlog.in_flight.start(self.running[-1], run.now)
        elif run.killers.intersection(self.running):
            self.exit(139, crashed=True)
        elif self.running:
            test = self.running.pop(run.rng.randrange(len(self.running)))
            run.ran[test] += 1
            status = Status.FAILED if test in run.failing else Status.PASSED
            backlog.ended(Observation(test, run.rng.random(), status), run.now)
        elif self.is_last_batch:
            self.exit(0)

    def exit(self, code, crashed=False):
        if self.backlog.runner_is_up:
            self.backlog.runner_exited(code, crashed, 1.0, self.run.now)
        self.given, self.running, self.is_last_batch = [], [], False


class Run:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        sizes = [rng.randrange(7) for _ in range(rng.randint(1, 4))]
        jobs = []
        for number in range(sum(sizes)):
            tests = tuple(f"{number}.{at}" for at in range(rng.choice([1, 1, 3])))
            seconds = tuple(rng.choice([0.001, 0.5, 20]) for _ in tests)
            file, setup, stage = str(number // 3), rng.choice([0, 5]), int(rng.random() < 0.1)
            jobs.append(Job(tests, seconds, file, setup, 1, stage))
        self.plan, self.store = QueuePlan(jobs, sizes), MemoryStore()
        self.workers, self.live = rng.choice([1, 1, 3]), rng.random() < 0.7
        self.now, self.ran = 1.0, Counter()
        self.failing, self.killers = set(), set()
        self.jobs = {}

    def play(self, numbers, faults=()):
        """Starts these CI jobs at random times, and returns when all have ended."""
        rng, waiting = self.rng, list(numbers)
        for _ in range(100_000):
            active = [job for job in self.jobs.values() if job.code is None]
            if waiting and (not active or rng.random() < 0.05):
                number = waiting.pop(rng.randrange(len(waiting)))
                self.jobs[number] = CIJob(self, number)
                continue
            if not active:
                return
            job = rng.choice(active)
            rng.choice([job.talk, job.work])()
            self.now += rng.choice([0, 0.001, 0.2])
            if faults and rng.random() < 0.01:
                self.go_wrong(rng.choice(faults), job)
            for late in active:
                if self.now > late.spoke + LEASE / 2 and "stall" not in faults:
                    late.talk()
        pytest.fail("The machines never finish.")

    def go_wrong(self, fault, job):
        if fault == "kill":
            job.code = 137
        elif fault == "interrupt":
            job.backlog.stopped = job.machine.interrupted = True
        elif fault == "stop early":
            job.exit(1)
        elif fault == "stall":
            self.now += LEASE
        elif fault == "lose the log":
            self.store.log = b""
        elif fault == "cut off" and not job.machine.has_left:
            job.machine.go_on_alone()

    def red(self):
        return [number for number, job in self.jobs.items() if job.code]


seeds = st.integers(0, 2**32)
MACHINE_FAULTS = ["kill", "interrupt", "stop early", "stall"]
STORE_FAULTS = ["lose the log", "cut off"]


@settings(max_examples=100)
@given(seeds, st.booleans())
def test_with_no_fault_each_test_runs_exactly_once(seed, all_start):
    run = Run(seed)
    run.play(list(run.plan.shares)[: None if all_start else 1])

    assert run.ran == Counter(run.plan.tests)
    assert run.red() == []
    assert RunLog(run.store, "log", run.plan).catch_up().missing == []


@settings(max_examples=100)
@given(seeds)
def test_after_faults_and_retries_of_the_red_jobs_every_test_has_an_outcome(seed):
    run = Run(seed)
    run.play(run.plan.shares, MACHINE_FAULTS)
    if not run.red():
        assert set(run.ran) == set(run.plan.tests)

    run.now += 86_400
    run.play(run.red())

    assert run.red() == []
    assert set(run.ran) == set(run.plan.tests)
    assert RunLog(run.store, "log", run.plan).catch_up().missing == []


@settings(max_examples=100)
@given(seeds)
def test_a_store_that_fails_loses_no_test(seed):
    run = Run(seed)
    run.play(run.plan.shares, STORE_FAULTS)

    assert run.red() == []
    assert set(run.ran) == set(run.plan.tests)


@settings(max_examples=100)
@given(seeds, st.sampled_from(["failing", "killers"]))
def test_a_bad_test_stays_red_through_faults_and_retries(seed, kind):
    run = Run(seed)
    bad = set(run.rng.sample(run.plan.tests, min(1, len(run.plan.tests))))
    setattr(run, kind, bad)

    run.play(run.plan.shares, MACHINE_FAULTS)
    for _ in range(2):
        assert run.red() or not bad
        run.now += 86_400
        run.play(run.red())

    assert bool(run.red()) == bool(bad)
    assert set(run.ran) == set(run.plan.tests) - run.killers
