"""A finished run as the store keeps it, and its way to and from `Timings`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan, nan
from typing import TYPE_CHECKING, Any

from scheduler.shard.model.observation import Observation, Status, total
from scheduler.shard.queue.log import RunLog
from scheduler.shard.queue.outcomes import outcomes_of
from scheduler.shard.queue.packing import pack, unpack
from scheduler.shard.queue.stores.store import untrusted

if TYPE_CHECKING:
    from scheduler.shard.timings.observations import Timings

FIELDS = ("test", "seconds", "status", "setup", "retries", "retry_seconds", "machine", "startup")
SEED = "seed"
"""The name of the run for timings that name none."""


@dataclass(frozen=True)
class PastRun:
    run: str
    date: float
    commit: str
    columns: Mapping[str, Sequence[Any]] = field(default_factory=lambda: dict.fromkeys(FIELDS, ()))
    """The `FIELDS` of its observations. They are empty until the run has ended."""

    def to_bytes(self) -> bytes:
        return pack([self.run, self.date, self.commit, self.columns])

    @classmethod
    def from_bytes(cls, data: bytes) -> "PastRun":
        with untrusted():
            run, date, commit, columns = unpack(data)
            return cls(str(run), float(date), str(commit), {f: columns[f] for f in FIELDS})


def past_run(run: str, log: RunLog) -> PastRun:
    plan = log.state.plan
    tests = [_as_one(outcomes) for outcomes in outcomes_of(log).values() if outcomes]
    # A hook reports a file's set-up as it is paid, so only the file's last test knows all of it.
    file_of = {test: job.file for job in plan.jobs for test in job.tests}
    setups: dict[str, float] = {}
    for each in sorted((each for each in tests if not isnan(each.setup)), key=lambda o: o.setup):
        setups[file_of[each.test]] = each.setup
    columns = {name: [getattr(each, name) for each in tests] for name in FIELDS}
    columns["setup"] = [setups.get(file_of[each.test], nan) for each in tests]
    return PastRun(run, plan.date, plan.commit, columns)


def to_timings(runs: Iterable[PastRun], source: str, suite: str) -> "Timings":
    import pandas as pd  # A machine that follows another's plan never needs pandas.

    from scheduler.shard.timings.observations import COLUMNS, Timings

    with untrusted():
        frames = [
            pd.DataFrame(dict(each.columns)).assign(
                run=each.run, commit=each.commit, date=each.date
            )
            for each in runs
        ]
        if not frames:
            return Timings()
        rows = pd.concat(frames, ignore_index=True).assign(source=source, suite=suite, file="")
        rows["date"] = pd.to_datetime(rows["date"].astype(float).round(), unit="s")
        return Timings(rows[list(COLUMNS)].astype(COLUMNS))


def from_timings(timings: "Timings", now: float) -> Iterator[PastRun]:
    """A run with no date is put before all the others, and before the run that it seeds."""
    from scheduler.shard.matching import in_file

    rows = timings.observations
    pairs = zip(rows["test"].tolist(), rows["file"].tolist(), strict=True)
    rows = rows.assign(test=[in_file(test, file) if file else test for test, file in pairs])
    first = min([now, *(date.timestamp() for date in rows["date"].dropna().nsmallest(1))]) - 60
    days = rows["date"].dt.strftime("%Y-%m-%d").fillna(SEED)
    for run, part in rows.groupby(rows["run"].where(rows["run"] != "", days)):
        dates = part["date"].dropna()
        date = dates.max().timestamp() if len(dates) else first
        yield PastRun(str(run), date, part["commit"].max(), {f: part[f].tolist() for f in FIELDS})


def _as_one(outcomes: Sequence[Observation]) -> Observation:
    """A history has one row for a test in a run. Failures before the last outcome are retries."""
    *earlier, last = outcomes
    if not earlier:
        return last
    failures = [each for each in earlier if each.status is Status.FAILED]
    lost = total([0.0, *(each.seconds for each in failures)])
    return last._replace(
        seconds=last.seconds + lost,
        retries=last.retries + sum(1 + each.retries for each in failures),
        retry_seconds=last.retry_seconds + lost,
    )
