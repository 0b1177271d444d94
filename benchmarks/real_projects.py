"""Real projects on the wall clock: are the shards right, are they even, and is the forecast true?

Each project is installed into a cache folder, and its caches are warmed. Then come the plain run;
a first run of three shards, which gives Evenly its history and pytest-split its durations; and a
second run, under `run --plan` and under the peer. The peer is the better of pytest-split's two
algorithms or, for Go, an equal number of packages on each machine. Shards run one after another,
and each is timed as a whole command. Both of Evenly's runs must give the plain run's tests and
outcomes, which are read from the runner's reports with the standard library alone.

To find what `run --plan` adds, pytest collects the suite and runs the first shard's tests without
Evenly. The tests' own time is taken off both commands, because it varies more than what is being
measured. That cannot be done with xdist.

EVENLY_PROJECTS may name some of the projects, as in `lark,go`.
"""

import json
import os
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Container, Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from xml.etree import ElementTree

from benchmarks import measure
from benchmarks.measure import EVENLY, Figure
from benchmarks.real_projects_suites import PROJECTS, GoProject, Project
from scheduler import shard

MACHINES = (1, 2, 3)
LONG_SHARD = 10
"""The forecast is held to its target from this many seconds up."""
NO_TESTS = 5
"""pytest's exit code if pytest-split leaves a machine idle."""
KEEPING_PLUGIN = """
import json, os, pathlib

def pytest_collection_modifyitems(items):
    ids = set(json.loads(pathlib.Path(os.environ["KEPT_TESTS"]).read_text()))
    items[:] = [item for item in items if {item.nodeid, item.nodeid.split("::")[0]} & ids]
"""

Line = Sequence[str | Path]
Outcomes = Counter[tuple[str, str, str]]


def run(data: Path | None) -> Iterator[Figure]:
    names = [name for name in os.environ.get("EVENLY_PROJECTS", "").split(",") if name]
    if unknown := set(names) - {project.name for project in PROJECTS}:
        raise SystemExit(f"EVENLY_PROJECTS names {min(unknown)!r}, which is not a project.")
    ratios = []
    for project in (each for each in PROJECTS if each.name in names or not names):
        project.install()
        with tempfile.TemporaryDirectory() as folder:
            kind = GoTrial if isinstance(project, GoProject) else PytestTrial
            ratios.append((yield from _figures(kind(project, Path(folder)))))
    mean = fmean(ratios)
    work = f"the slowest shard, as a part of the peer's: the mean of {len(ratios)} projects"
    yield Figure(work, f"{mean:.0%}", "", "ahead", mean < 1)


@dataclass(frozen=True)
class Trial:
    """One project's commands. A report has the name of its run and machine, like `first/2`."""

    project: Project
    folder: Path

    def test(self, line: Line, report: str, **variables: str) -> float:
        """Runs a test command with a report, and returns its seconds."""
        raise NotImplementedError

    def outcomes(self, run: str) -> Outcomes:
        raise NotImplementedError

    def peers(self) -> dict[str, Callable[[int], Line]]:
        raise NotImplementedError

    def teaching_the_peer(self, machine: int) -> Line:
        return ()

    def overhead(self, took: float) -> float | None:
        """What Evenly added to the first shard of the second run, which `took` this long."""
        return None

    def shards(self, run: str, line: Callable[[int], Line]) -> list[float]:
        return [self.test(line(machine), f"{run}/{machine}") for machine in MACHINES]

    def evenly(self, machine: int, *options: str) -> Line:
        place = f"--shard={machine}/{len(MACHINES)}"
        return [EVENLY, "shard", "run", place, *options, "--", *self.project.command]

    def call(
        self, line: Line, output: Path, codes: Container[int] = (0,), **variables: str
    ) -> float:
        """`codes` are the exit codes to accept. A project's own tests may fail."""
        # Evenly fixes the hash seed, so the other commands get the same one.
        environment = {**os.environ, "PYTHONHASHSEED": "0", **variables}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        output.parent.mkdir(exist_ok=True)
        with output.open("wb") as file:
            options = {"cwd": self.project.source, "env": environment, "stdin": subprocess.DEVNULL}
            done, seconds = measure.timed(
                lambda: subprocess.run(line, stdout=file, stderr=subprocess.PIPE, **options)
            )
        if done.returncode not in codes:
            printed = (output.read_bytes()[-2000:] + done.stderr).decode(errors="replace")
            raise RuntimeError(f"{shlex.join(map(str, line))} failed:\n{printed}")
        return seconds


class PytestTrial(Trial):
    def test(self, line: Line, report: str, **variables: str) -> float:
        reporting = f"--junitxml={self.folder / report}.xml"
        return self.call([*line, reporting], self.folder / "printed", (0, 1, NO_TESTS), **variables)

    def outcomes(self, run: str) -> Outcomes:
        found: Outcomes = Counter()
        for case in self._cases(f"{run}/*"):
            ending = {child.tag for child in case} & {"failure", "error", "skipped"}
            key = case.get("classname", ""), case.get("name", ""), " ".join(sorted(ending))
            # A module that skips itself has no class name, and each machine that loads it says so.
            found[key] = found[key] + 1 if key[0] else 1
        return found

    def teaching_the_peer(self, machine: int) -> Line:
        return ["--store-durations", f"--durations-path={self.folder / str(machine)}.times"]

    def peers(self) -> dict[str, Callable[[int], Line]]:
        parts = [json.loads(path.read_text()) for path in self.folder.glob("*.times")]
        durations = self.folder / "durations"
        durations.write_text(json.dumps({id: part[id] for part in parts for id in part}))
        split = [
            *self.project.command,
            f"--splits={len(MACHINES)}",
            f"--durations-path={durations}",
        ]
        return {
            f"pytest-split {name}": lambda machine, name=name: [
                *split,
                f"--group={machine}",
                f"--splitting-algorithm={name}",
            ]
            for name in ("duration_based_chunks", "least_duration")
        }

    def overhead(self, took: float) -> float | None:
        if any(word.startswith("-n") for word in self.project.command):
            return None
        kept, rows = self.folder / "kept.json", shard.read_plan(self.folder / "plan.json").rows
        kept.write_text(json.dumps([row.test for row in rows if row.machine == 1]))
        (self.folder / "keeping.py").write_text(KEEPING_PLUGIN)
        line = [*self.project.command, "-p", "keeping"]
        bare = self.test(line, "bare/1", PYTHONPATH=str(self.folder), KEPT_TESTS=str(kept))
        return (took - self._in_tests("second/1")) - (bare - self._in_tests("bare/1"))

    def _in_tests(self, report: str) -> float:
        return sum(float(case.get("time", 0)) for case in self._cases(report))

    def _cases(self, reports: str) -> Iterator[ElementTree.Element]:
        for path in self.folder.glob(f"{reports}.xml"):
            yield from ElementTree.parse(path).iter("testcase")


class GoTrial(Trial):
    def test(self, line: Line, report: str, **variables: str) -> float:
        return self.call(line, self.folder / f"{report}.json", (0, 1))

    def outcomes(self, run: str) -> Outcomes:
        return Counter(
            (event["Package"], event["Test"], event["Action"])
            for event in self._events(run)
            if "Test" in event and event["Action"] in ("pass", "fail", "skip")
        )

    def peers(self) -> dict[str, Callable[[int], Line]]:
        packages = sorted({each["Package"] for each in self._events("plain") if "Package" in each})
        runner, step = self.project.runner, len(MACHINES)
        return {"packages in turn": lambda machine: [*runner, *packages[machine - 1 :: step]]}

    def _events(self, run: str) -> Iterator[dict[str, str]]:
        for path in self.folder.glob(f"{run}/*.json"):
            yield from map(json.loads, path.read_bytes().splitlines())


def _figures(trial: Trial) -> Generator[Figure, None, float]:
    """Returns the time of Evenly's slowest shard, divided by that of the peer's."""
    project = trial.project
    name = f"{project.name} {project.version}"
    trial.call(project.warm_up, trial.folder / "printed", (0, 1))  # syrupy fails a listing.
    plain = trial.test(project.command, "plain/1")
    trial.shards("first", lambda i: [*trial.evenly(i), *trial.teaching_the_peer(i)])
    predicted = _plan(trial)
    second = trial.shards("second", lambda i: trial.evenly(i, f"--plan={trial.folder}/plan.json"))
    peers = {peer: max(trial.shards("peer", line)) for peer, line in trial.peers().items()}

    expected = trial.outcomes("plain")
    shown = [trial.outcomes(run) for run in ("first", "second")]
    wrong = max(((each - expected) + (expected - each)).total() for each in shown)
    yield Figure(
        f"{name}: the tests and outcomes of the shards",
        f"{wrong:,} differ",
        f"the plain run has {expected.total():,}, in {plain:.1f} s",
        "the same",
        bool(expected) and not wrong,
    )
    took, (peer, best) = max(second), min(peers.items(), key=lambda each: each[1])
    work = f"{name}: the slowest of {len(MACHINES)} shards"
    yield Figure(work, f"{took:.1f} s", f"{peer} {best:.1f} s", "3% behind", took <= 1.03 * best)
    error = abs(predicted - took) / took
    target = ("15%", error <= 0.15) if took >= LONG_SHARD else ("", None)
    yield Figure(f"{name}: the prediction", f"{predicted:.1f} s, {error:.0%} off", "", *target)
    if (added := trial.overhead(second[0])) is not None:
        yield Figure(f"{name}: what `run --plan` adds", f"{added:.2f} s", "", "0.3 s", added < 0.3)
    return took / best


def _plan(trial: Trial) -> float:
    """Records the first run, plans the second, and returns the predicted seconds."""
    folder, printed = trial.folder, trial.folder / "printed"
    history = folder / "history.csv"
    trial.call([EVENLY, "shard", "record", folder / "first", f"--into={history}"], printed)
    options = [history, f"-m{len(MACHINES)}", "-o", folder / "plan.json", "--json"]
    trial.call([EVENLY, "shard", "plan", *options, "--", *trial.project.command], printed)
    summary = json.loads(printed.read_text())
    return summary.get("wall_clock", summary["makespan"])
