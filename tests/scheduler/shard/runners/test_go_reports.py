import json
from math import isnan

import pytest

from scheduler import shard
from scheduler.errors import InputError


def events(*lines):
    """Each line is `SECOND ACTION PACKAGE[::TEST] [ELAPSED or OUTPUT]`."""
    written = []
    for line in lines:
        second, action, id, *rest = line.split(maxsplit=3)
        package, _, test = id.partition("::")
        event = {"Time": f"2026-01-01T00:00:{int(second):02}.123456789Z", "Action": action}
        event |= {"Package": package} | ({"Test": test} if test else {})
        for value in rest:
            event |= {"Output": value} if action == "output" else {"Elapsed": float(value)}
        written.append(json.dumps(event, separators=(",", ":")) + "\n")
    return "".join(written)


def junit(attributes, inside, seconds, **cases):
    listed = "".join(
        f'<testcase classname="a" name="{name.replace("_", "/")}" time="{time}"/>'
        for name, time in cases.items()
    )
    suite = f'<testsuite name="a" time="{seconds}" {attributes}>{inside}{listed}</testsuite>'
    return f"<testsuites>{suite}</testsuites>"


@pytest.fixture
def read(tmp_path):
    def rows(text, name="report.json"):
        (tmp_path / name).write_text(text)
        found = shard.read_timings(tmp_path).observations
        return {row.test: row for row in found.itertuples()}

    return rows


def times(rows):
    return {test: (round(row.seconds, 2), round(row.setup, 2)) for test, row in rows.items()}


def test_parallel_tests_share_the_clock_and_the_rest_is_set_up(read):
    report = events(
        "0 start untested",
        "0 skip untested 0",
        "2 start a",
        "5 run a::TestTable",
        *(f"5 {action} a::TestTable/{n}" for n in "12" for action in ("run", "pause", "cont")),
        *(f"6 pass a::TestTable/{n} 1" for n in "12"),
        "6 pass a::TestTable 0",
        *(f"6 {action} a::Test{n}" for n in "AB" for action in ("run", "pause", "cont")),
        "8 pass a::TestA 2",
        "10 pass a::TestB 4",
        "10 pass a 8",
    )

    rows = read(f"go: downloading example.org/cart v1.0.0\n{report}", "report.jsonl")

    assert rows.pop("untested").seconds == pytest.approx(2)  # A build, like that of `a`.
    assert times(rows) == {"a::TestTable": (1, 5), "a::TestA": (1, 5), "a::TestB": (3, 5)}


def test_cached_unbuilt_and_unfinished_packages_get_no_false_times(read):
    build = '{"ImportPath":"new [new.test]","Action":"build-output","Output":"# new\\n"}\n'
    report = events(
        "0 fail new 0",
        "0 run cached::TestA",
        "0 pass cached::TestA 9",
        "0 output cached ok  \tcached\t(cached)",
        "0 pass cached 0",
        "0 run cut::TestA",
        "1 pass cut::TestA 1",
        "1 run cut::TestB",
    )

    rows = read(f"{build}FAIL\told [build failed]\n{report}")

    assert {test: row.status for test, row in rows.items()} == {
        "old": "not run",
        "new": "not run",
        "cached::TestA": "skipped",
        "cut::TestA": "passed",
        "cut::TestB": "failed",
    }
    assert isnan(rows["cached::TestA"].seconds)


def test_one_subtest_that_fails_again_fails_a_rerun_test(read):
    def run(status, *subtests):
        ended = [f"0 {status} a::TestA{subtest} 1" for subtest in (*subtests, "")]
        return [*ended, f"0 {status} a 1"]

    report = events(*run("fail", "/x", "/y"), *run("fail", "/x"), *run("pass", "/y"))

    assert read(report)["a::TestA"].status == "failed"


def test_a_damaged_event_is_named(read):
    with pytest.raises(InputError, match="cut short or damaged"):
        read(events("0 start a") + '{"Time":"2026')


@pytest.mark.parametrize(
    "writer",
    [("", '<properties><property name="go.version" value="1"/></properties>'), ('id="0"', "")],
    ids=["gotestsum", "go-junit-report"],
)
@pytest.mark.parametrize(
    ("seconds", "cases", "expected"),
    [
        (5, {"TestA_x_y": 2, "TestA_x": 2, "TestA": 2}, {"a::TestA": (2, 3)}),
        (
            4,
            {"TestA": 2, "TestB": 0, **{f"TestB_{n}": 1 for n in range(8)}},
            {"a::TestA": (2, 0), "a::TestB": (2, 0)},
        ),
        (3, {"TestA": 3, "TestB": 3}, {"a::TestA": (1.5, 0), "a::TestB": (1.5, 0)}),
    ],
    ids=["subtests", "parallel subtests", "parallel tests"],
)
def test_junit_times_add_up_to_the_packages(read, writer, seconds, cases, expected):
    assert times(read(junit(*writer, seconds, **cases), "report.xml")) == expected


def test_junit_from_the_cache_has_no_times(read):
    row = read(junit('id="0"', "", 0, TestA=2), "report.xml")["a::TestA"]

    assert row.status == "skipped"
    assert isnan(row.seconds)
