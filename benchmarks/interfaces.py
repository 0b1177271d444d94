"""Every command as a whole process, on made-up input of a usual size and of ten times that.

On call: a year of 20 people in 1 rotation, and of 200 in 10. Shards: 10 runs of 2,000 tests, and of
20,000, on 8 machines. Each command runs once.
"""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import rotas
from benchmarks.measure import Cost, Figure, evenly, import_pandas


def run(data: Path | None) -> Iterator[Figure]:
    cost, pandas = evenly("--help", repeats=9), import_pandas()
    met = cost.seconds <= pandas.seconds / 2
    yield Figure("`evenly --help`", str(cost), f"`import pandas` {pandas}", "half", met)

    for job, commands in (("oncall", _oncall), ("shard", _shard)):
        with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
            pairs = zip(commands(Path(usual), 1), commands(Path(large), 10), strict=True)
            for (name, small), (_, big) in pairs:
                yield Figure(f"`{job} {name}`", f"{small}; at ten times the size {big}")


def _oncall(folder: Path, scale: int) -> Iterator[tuple[str, Cost]]:
    team, table, book = folder / "team.yaml", folder / "rota.csv", folder / "rota.xlsx"
    keys = rotas.department(20 * scale, scale, seed=1)
    for person in keys["people"]:
        person["pagerduty_id"] = f"P{person['name'].upper()}AB"
    team.write_text(json.dumps(keys))

    def cost(command: str, *args: str | Path) -> Cost:
        return evenly("oncall", command, team, *args, repeats=1)

    yield "plan", cost("plan", "-o", table)
    yield "check -o .xlsx", cost("check", table, "-o", book)
    yield "check` of a `.xlsx", cost("check", book)
    yield "export --to ics", cost("export", table, "--to", "ics")
    one_role = ["--rotation", "r0", "--role", "primary"]
    yield "export --to pagerduty", cost("export", table, "--to", "pagerduty", *one_role)
    duty = pd.read_csv(table).iloc[100]
    yield "cover", cost("cover", table, duty.person, duty.start[:10])
    next(p for p in keys["people"] if p["name"] == duty.person)["leaves"] = "2027-05-31"
    team.write_text(json.dumps(keys))
    yield "repair", cost("repair", table, "--from", "2027-06-01")


def _shard(folder: Path, scale: int) -> Iterator[tuple[str, Cost]]:
    history, plan, report, listing = (folder / n for n in ("h.csv", "p.json", "r.xml", "t.txt"))
    rng, count = np.random.default_rng(1), 2000 * scale
    tests = [f"tests/test_{n // 20}.py::test_{n}" for n in range(count)]
    times = (rng.lognormal(0, 1.2, count) * rng.lognormal(0, 0.15, (11, count))).round(3)
    runs = [pd.DataFrame({"run": n, "test": tests, "seconds": times[n]}) for n in range(10)]
    pd.concat(runs).to_csv(history, index=False)
    listing.write_text("\n".join(tests))
    cases = (
        f'<testcase classname="tests.test_{n // 20}" name="test_{n}" time="{seconds}"/>'
        for n, seconds in enumerate(times[10])
    )
    report.write_text(f'<testsuite name="pytest">{"".join(cases)}</testsuite>')

    def cost(*args: str | Path) -> Cost:
        return evenly("shard", *args, repeats=1)

    yield "plan", cost("plan", history, "-m", "8", "-o", plan)
    yield "plan --risk 0.9", cost("plan", history, "-m", "8", "--risk", "0.9")
    yield "pick", cost("pick", plan, "1", "--tests", listing)
    yield "verify", cost("verify", plan, report)
    yield "size", cost("size", history)
    yield "backtest", cost("backtest", history, "-m", "8")
    yield "record", cost("record", report, "--into", history, "--run", "10")
