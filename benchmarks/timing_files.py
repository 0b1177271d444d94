"""Whether other tools' real files read to the right tests and times. Needs `--data`.

No answer comes from Evenly's readers. For `junit/` it is the folder's own count and sum of cases;
for `native/`, the entries that a regular expression finds in the text; for `runners/`, the runner's
own listing of the suite, and the sleeps that the tests are known to make.
"""

import json
import re
import warnings
from collections.abc import Callable, Iterator
from math import isclose
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

from benchmarks.measure import Figure
from scheduler import shard
from scheduler.errors import InputWarning

# The pattern of an entry, and the seconds in its unit.
ENTRIES = {
    "*.timings.json": (r'"spec": "(.+)",\s+"duration": ([\d.]+)', 0.001),
    "*weights.json": (r'"(.+)": \{\s+"time": ([\d.]+)', 0.001),
    "*knapsack*.json": (r'"(.+)": ([\d.e-]+)', 1),
    "*.test_durations": (r'"(.+)": ([\d.e-]+)', 1),
    "*.log": (r"(.+):([\d.e-]+)", 1),
}
# The seconds that a test or a file sleeps, over all its attempts and with the hooks that the report
# covers. The runner's own work adds a little.
SLEEPS = {
    "pytest*junit*": {"tests/test_cart.py": 1.0, "tests/test_login.py::test_flaky": 0.9},
    "pytest-csv.csv": {"tests/test_cart.py": 0.3, "tests/test_login.py::test_flaky": 0.9},
    "playwright-junit.xml": {"cart.spec.js": 1.2, "login.spec.js::[firefox] › flaky": 0.6},
    "playwright-junit-retries.xml": {"login.spec.js::[chromium] › flaky": 0.6},
    "playwright-report.json": {"cart.spec.js::[chromium] › add": 0.15, "login.spec.js": 1.2},
    "playwright-imported-junit.xml": {"shop.spec.js::imported": 0},
    "jest-junit.xml": {"cart": 1.2},
    "jest-junit-file-attr.xml": {"tests/cart.test.js": 1.2, "tests/login.test.js": 0.9},
    "jest-report.json": {"tests/cart.test.js": 1.2, "tests/login.test.js": 0.9},
    "vitest-junit.xml": {"tests/cart.test.js": 1.2, "tests/login.test.js": 0.9},
    "vitest-junit-projects.xml": {"tests/[id].test.js": 0},
    "vitest-report.json": {"tests/cart.test.js": 0.4, "tests/login.test.js": 0.9},
}
WHOLE_RUNS = ("pytest*junit*", "pytest-csv.csv", "playwright-junit.xml", "*-report.json", "*attr*")

Check = Iterator[tuple[Path, bool]]


def run(data: Path | None) -> Iterator[Figure]:
    checks: dict[str, Callable[[Path], Check]] = {
        "junit": _junit,
        "native": _native,
        "runners": _runners,
    }
    for folder, check in checks.items() if data else ():
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            results = list(check(data / folder))
        files = {path for path, _ in results}
        wrong = sorted({path.name for path, right in results if not right})
        count = ", ".join([f"{len(files) - len(wrong)} of {len(files)}", *wrong])
        yield Figure(f"Files in `{folder}/` that read right", count, "", "all", not wrong)


def _junit(folder: Path) -> Check:
    for name, cases, seconds in pd.read_csv(folder / "expected.csv").itertuples(index=False):
        rows = shard.read_timings(folder / name).observations
        repeats = sum(
            len(found) - len({(case.get("classname"), case.get("name")) for case in found})
            for suite in ElementTree.parse(folder / name).iter("testsuite")
            for found in [suite.findall("testcase")]
        )
        right_time = isclose(rows["seconds"].sum(), seconds, abs_tol=1e-5)
        yield folder / name, len(rows) == cases - repeats and right_time


def _native(folder: Path) -> Check:
    for glob, (pattern, unit) in ENTRIES.items():
        for path in folder.glob(glob):
            entries = re.findall(pattern, path.read_text())
            expected = [(json.loads(f'"{test}"'), float(time) * unit) for test, time in entries]
            rows = shard.read_timings(path).observations
            yield path, list(zip(rows["test"], rows["seconds"], strict=True)) == expected


def _runners(folder: Path) -> Check:
    for glob, sleeps in SLEEPS.items():
        for path in folder.glob(glob):
            for test, seconds in sleeps.items():
                ms, known = _estimates(path, [test])
                yield path, known and 0 <= ms / 1000 - seconds < 0.07
    listings = _listings(folder)
    for path in (path for glob in WHOLE_RUNS for path in folder.glob(glob)):
        yield path, _estimates(path, listings[re.match("[a-z]+", path.name)[0]])[1]


def _estimates(report: Path, tests: list[str]) -> tuple[int, bool]:
    timings = shard.read_timings(report)
    estimates = shard.estimate(timings, timings.suite(tests=tests))
    return int(estimates.ms.sum()), bool(estimates.known.all())


def _listings(folder: Path) -> dict[str, list[str]]:
    text = {path.name: path.read_text() for path in folder.glob("*-list.*")}
    return {
        "pytest": re.findall(r".+::.+", text["pytest-list.txt"]),
        "playwright": re.findall(r"\[.+", text["playwright-list.txt"]),
        "jest": json.loads(text["jest-list.json"]),
        "vitest": [test["file"] for test in json.loads(text["vitest-list.json"])],
    }
