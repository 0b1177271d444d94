"""One suite's part of a store: the plan and the log of each run, and each branch's past runs.

evenly:1:SUITE:run:RUN          a table with the run's plan
evenly:1:SUITE:log:PLAN         the log of the machines that follow that plan
evenly:1:SUITE:history          a table with a field for each recent run of the main branch
evenly:1:SUITE:history:BRANCH   the same for another branch

The 1 is the format of all these. Runs of other formats do not see each other.
"""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from scheduler.shard.queue.log import RUN_TTL, RunLog
from scheduler.shard.queue.past_runs import PastRun, past_run
from scheduler.shard.queue.plan import QueuePlan
from scheduler.shard.queue.stores.store import Store

FORMAT = 1
MAIN_TTL = 400 * 86_400
BRANCH_TTL = 30 * 86_400
KEEP = 30
FEWEST_KEPT = 5
MOST_TIMES = 1_000_000
"""A very large suite keeps fewer runs, so that they stay quick to read and small."""


class SuiteStore:
    def __init__(self, store: Store, suite: str, branch: str | None) -> None:
        """`branch` is None for the main branch."""
        self.store, self.suite, self.branch = store, suite, branch
        self._prefix = f"evenly:{FORMAT}:{_key_part(suite)}"
        self._main = f"{self._prefix}:history"
        self._own = self._main if branch is None else f"{self._main}:{_key_part(branch)}"
        self._tables: dict[str, list[PastRun]] = {}

    def plan_of(self, run: str) -> QueuePlan | None:
        data = self.store.read(self._run_key(run)).get("plan")
        return None if data is None else QueuePlan.from_bytes(data)

    def publish(self, run: str, plan: QueuePlan) -> QueuePlan:
        """Returns the plan to follow, which is another machine's if that came first.

        A new run takes the place of the oldest in the history.
        """
        own = replace(plan, id=os.urandom(8).hex(), date=self.store.now())
        data = own.to_bytes()
        first = self.store.write_once(self._run_key(run), "plan", data, RUN_TTL)
        if first != data:
            return QueuePlan.from_bytes(first)
        keep = max(FEWEST_KEPT, min(KEEP, MOST_TIMES // max(1, len(plan.tests))))
        if old := [each.run for each in self._runs_in(self._own)[: 1 - keep] if each.run != run]:
            self.store.remove(self._own, map(_key_part, old))
        self.save([PastRun(run, own.date, own.commit)])
        return own

    def log_of(self, plan: QueuePlan) -> RunLog:
        return RunLog(self.store, f"{self._prefix}:log:{_key_part(plan.id)}", plan)

    def save(self, runs: Iterable[PastRun]) -> None:
        values = {_key_part(each.run): each.to_bytes() for each in runs}
        self.store.write(self._own, values, MAIN_TTL if self.branch is None else BRANCH_TTL)

    def archive(self, run: str, log: RunLog) -> None:
        """Copies a run's outcomes to the history, which outlasts the log."""
        self.save([past_run(run, log)])

    @cached_property
    def runs(self) -> list[PastRun]:
        """The runs of the main branch and of this branch, oldest first."""
        tables = dict.fromkeys([self._main, self._own])
        return sorted((each for table in tables for each in self._runs_in(table)), key=_age)

    @cached_property
    def history(self) -> list[PastRun]:
        """The `runs` that have outcomes. One that has not been archived is read from its log."""
        return [found for each in self.runs if (found := self._with_outcomes(each)).columns["test"]]

    def _with_outcomes(self, each: PastRun) -> PastRun:
        if each.columns["test"] or not (plan := self.plan_of(each.run)):
            return each
        log = self.log_of(plan)
        log.catch_up()
        return past_run(each.run, log)

    def _runs_in(self, table: str) -> list[PastRun]:
        if table not in self._tables:
            runs = map(PastRun.from_bytes, self.store.read(table).values())
            self._tables[table] = sorted(runs, key=_age)
        return self._tables[table]

    def _run_key(self, run: str) -> str:
        return f"{self._prefix}:run:{_key_part(run)}"


def _age(each: PastRun) -> tuple[float, str]:
    return each.date, each.run


def _key_part(name: str) -> str:
    """Readable, short, and safe in a file's name. The hash keeps similar names apart."""
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()[:12]
    return "-".join([*re.findall(r"[a-z0-9]+", name[-30:].lower()), digest])
