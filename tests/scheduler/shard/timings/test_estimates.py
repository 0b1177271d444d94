import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from scheduler import shard
from scheduler.errors import InputWarning
from scheduler.shard.timings.observations import COLUMNS


@pytest.fixture
def timings(tmp_path):
    def read(*tables):
        paths = [tmp_path / f"{number}.csv" for number in range(len(tables))]
        for path, text in zip(paths, tables, strict=True):
            path.write_text(text, "utf-8")
        return shard.read_timings(paths)

    return read


def seconds(timings, tests=None):
    suite = timings.suite(tests=tests)
    estimates = shard.estimate(timings, suite)
    return {test.id: ms / 1000 for test, ms in zip(suite.tests, estimates.ms, strict=True)}


def history(*runs):
    return "run,test,seconds,status\n" + "".join(f"{n},a,{run}\n" for n, run in enumerate(runs))


def table(times, apart="1D", **columns):
    """Timings from each test's seconds, run by run. `columns` have a row for each run."""
    rows = pd.DataFrame(times).stack().rename_axis(["run", "test"]).reset_index(name="seconds")
    rows["date"] = pd.Timestamp("2020-01-01") + rows["run"] * pd.Timedelta(apart)
    blank = {name: "" if kind == "str" else np.nan for name, kind in COLUMNS.items()}
    given = {name: np.ravel(values) for name, values in columns.items()}
    filled = blank | {"status": "passed", "retries": 0} | dict(rows.items()) | given
    return shard.Timings(pd.DataFrame(filled).astype(COLUMNS))


def estimated(times, **columns):
    past = table(times, **columns)
    return shard.estimate(past, past.suite())


def test_one_observation_is_its_own_estimate_in_whole_milliseconds(timings):
    assert seconds(timings("test,seconds\na,41.7004\nb,0")) == {"a": 41.7, "b": 0}


@pytest.mark.parametrize("odd", ["600", "0.2", "0", "13,failed", "600,timedOut", ",skipped"])
@pytest.mark.parametrize("place", range(3))
def test_one_odd_run_does_not_throw_the_estimate(timings, odd, place):
    runs = ["10", "10"]
    runs.insert(place, odd)
    assert seconds(timings(history(*runs))) == {"a": 10}


@pytest.mark.parametrize("odd", [600, 30, 0.2])
def test_nor_does_it_as_the_last_of_runs_that_are_months_apart(timings, odd):
    text = f"date,test,seconds\n2026-01-01,a,10\n2026-03-01,a,10\n2026-05-01,a,{odd}"
    assert seconds(timings(text)) == {"a": 10}


@pytest.mark.parametrize("apart", ["5min", "1D", "90D"])
def test_a_step_is_followed_after_three_runs_and_a_time_out_never(apart):
    endings = {
        "slower": ([200] * 3, 200),
        "a little slower": ([16] * 3, 16),
        "faster": ([1] * 3, 1),
        "slower for long": ([16] * 14, 16),
        "twice changed": ([200] * 5 + [100] * 3, 100),
        "timed out": ([60], 10),
        "timed out again": ([60, 10, 10, 10, 60], 10),
        "faster and timed out": ([1, 1, 1, 600], 1),
        "slower and timed out": ([200, 200, 200, 600], 200),
    }
    times = {name: ([10] * 33 + ending)[-33:] for name, (ending, _) in endings.items()}
    assert seconds(table(times, apart)) == {name: now for name, (_, now) in endings.items()}


def test_the_forecast_forgets_the_times_before_a_step_but_not_those_of_a_wavering_test():
    estimates = estimated({"stepped": [10] * 17 + [30] * 3, "wavers": [10, 30, 30, 10, 30] * 4})
    stepped, wavers = estimates.scenarios(50).T
    assert (set(stepped), set(wavers)) == ({30_000}, {10_000, 30_000})


@pytest.mark.parametrize(
    "payers",
    [
        pytest.param("0 1", id="two runs"),
        pytest.param("0 13 2 01 3 1", id="split in some runs"),
        pytest.param("0 0 0 0 0 0 0 0 2", id="nearly always the same test"),
        pytest.param("0 02 0 03 0 0", id="always the first, and another when split"),
    ],
)
def test_set_up_that_moves_between_tests_becomes_the_files(payers):
    times = {f"a::{n}": [1 + 59 * (str(n) in run) for run in payers.split()] for n in range(4)}
    estimates = estimated(times)
    assert (estimates.setup, estimates.ms.tolist()) == ({"a": 59_000}, [1000] * 4)


def test_machines_show_that_a_test_pays_only_when_it_is_split_off():
    times = {"a::0": [60] * 4, "a::1": [1, 60, 1, 60]}
    assert estimated(times).setup == {}
    assert estimated(times, machine=["1", "1", "1", "2"] * 2).setup == {"a": 59_000}


def test_set_up_on_each_machines_first_test_becomes_start_up():
    firsts = [(0, 3), (1, 4), (2, 5), (0, 5), (1, 3)]
    estimates = estimated({f"f{n}::t": [2 + 30 * (n in run) for run in firsts] for n in range(6)})
    assert (estimates.startup, estimates.setup, set(estimates.ms)) == (30_000, {}, {2000})


def test_noise_and_time_outs_are_not_set_up():
    rng = np.random.default_rng(0)
    noisy = {f"f{n // 10}::{n}": 5 * rng.lognormal(0, 0.4, 20) for n in range(200)}
    timing_out = {f"big::{n}": np.where(rng.random(20) < 0.01, 600, 1) for n in range(400)}
    estimates = estimated(noisy | timing_out)
    assert (estimates.setup, estimates.startup) == ({}, 0)


def test_a_slow_machine_changes_no_estimate_but_a_slower_file_does():
    machines = np.random.default_rng(0).integers(3, size=(12, 40))
    machines[-3:, 0] = 0
    times = {f"f{n:02}::t": np.where(machines[:, n] == 0, 30, 10) for n in range(40)}
    times |= {f"own::{n}": [10] * 9 + [20] * 3 for n in range(5)}
    found = seconds(table(times, machine=np.column_stack([machines, np.full((12, 5), 3)])))
    assert found == pytest.approx({id: 20 if "own" in id else 10 for id in times}, rel=0.01)


@pytest.mark.parametrize(("spread", "day"), [(0.15, 0), (0, 0), (0, 0.1)])
def test_the_spread_of_machines_is_learnt_whether_or_not_they_are_named(spread, day):
    rng = np.random.default_rng(0)
    machines = rng.integers(5, size=(30, 150))
    slowness = rng.lognormal(0, spread, (30, 5)) * rng.lognormal(0, day, (30, 1))
    times = 10 * np.take_along_axis(slowness, machines, 1) * rng.lognormal(0, 0.08, (30, 150))
    times = {f"t{n}": column for n, column in enumerate(times.T)}
    assert estimated(times, machine=machines).spread(5) == pytest.approx(spread, abs=0.02)
    assert estimated(times).spread(5) == pytest.approx(spread, abs=0.04)


def test_a_default_set_up_stands_in_until_a_run_under_evenly_measures_it():
    def files(**columns):
        past = table({"a.js::x": [1, 1], "b.js::x": [1, 1], "whole.js": [1, 1]}, **columns)
        suite = replace(shard.Suite.of(["a.js", "b.js", "whole.js"]), default_setup=0.5)
        return shard.estimate(past, suite).ms.tolist()

    nan = np.nan
    assert files(setup=[0.002, 3, nan] * 2) == [1500, 4000, 1000]
    under_evenly = [nan, nan, nan, 1, nan, nan]
    assert files(setup=[0, 0, nan, 0.2, 0, nan], startup=under_evenly) == [1200, 1200, 1000]


def test_a_test_that_is_always_skipped_now_takes_no_time(timings):
    assert seconds(timings(history(*[10] * 9, *["0,skipped"] * 12))) == {"a": 0}


def test_a_test_that_has_only_failed_takes_as_long_as_that_does(timings):
    assert seconds(timings(history("8,failed", "0,skipped"))) == {"a": 8}


def test_recent_runs_count_for_more_and_by_age_where_it_is_known(timings):
    def after(first_date):
        return seconds(timings(f"run,date,test,seconds\n1,{first_date},a,10\n2,2020-07-01,a,12"))

    assert 11 < after("2020-06-30")["a"] < after("2020-06-01")["a"] < 12
    assert after("2020-01-01") == {"a": 12}


def test_repeats_with_no_run_weigh_the_same(timings):
    assert seconds(timings("test,seconds\na,10\na,20")) == {"a": 15}
    assert seconds(timings("test,seconds\n./a,10", "test,seconds\na,90")) == {"a": 50}


@pytest.mark.parametrize(
    "text",
    [
        "run,test,seconds\n10,new,1\n9,old,1",
        "run,date,test,seconds\n1,2027-01-02,new,1\n2,2027-01-01,old,1",
        "run,date,test,seconds\n2,,new,1\n1,2027-01-01,old,1",
        "run,date,test,seconds\na,2027-01-01,new,1\nb,,old,1",
        "date,test,seconds\n2027-01-02,new,1\n2027-01-01,old,1",
        "run,date,test,seconds\n1,2027-01-01T09:00-05:00,new,1\n2,2027-01-01T12:00Z,old,1",
        "run,test,seconds\n,old,1\n7,new,1",
    ],
)
def test_the_newest_run_gives_the_tests(timings, text):
    assert timings(text).suite().listed == ("new",)


def test_tests_timed_one_after_another_on_one_day_are_one_run(timings):
    text = "date,test,seconds\n2027-01-01 23:50,a,1\n2027-01-02 00:10,b,1"
    assert timings(text).suite().listed == ("a", "b")


def test_a_new_test_is_typical_of_its_file_or_else_of_the_suite(timings):
    past = timings("test,seconds\na::1,10\na::2,20\nb::1,90\na::deleted,500")
    tests = ["a::1", "a::2", "a::fresh", "b::1", "c::fresh"]
    assert list(seconds(past, tests).values()) == [10, 20, 15, 90, 20]
    known = shard.estimate(past, past.suite(tests=tests)).known
    assert known.tolist() == [True, True, False, True, False]


def test_with_no_timings_all_tests_are_equal():
    assert seconds(shard.Timings(), ["a", "b"]) == {"a": 1, "b": 1}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("integration/pay.cy.js", "e2e/pay.cy.js"),
        ("integration/pay.cy.js::by card", "e2e/pay.cy.js"),
        ("e2e/checkout.spec.js", "e2e/checkout.cy.ts"),
        ("test_cart.py::test_refund", "test_orders.py::test_refund"),
        ("test_cart.py::test_checkout", "test_cart.py::test_checkout_as_guest"),
        ("a.js::[webkit] › pays by card", "a.js::[webkit] › pay › pays by a card"),
    ],
)
def test_a_renamed_test_keeps_its_time(timings, old, new):
    past = timings(f"test,seconds\n{old},90\nx,1\ny,1")
    assert seconds(past, [new, "x", "y"])[new] == 90


def test_a_listed_file_takes_its_tests_and_its_setup(timings):
    past = timings(
        "run,test,seconds,file_setup\n1,/ci/a.js::x,1,5\n1,/ci/a.js::y,2,5\n"
        "1,a.js::x,1,5\n1,a.js::y,2,5\n2,a.js,8,"
    )
    assert seconds(past, ["a.js"]) == {"a.js": 8}
    assert shard.estimate(past, past.suite(tests=["a.js"])).setup == {}


def test_listed_tests_learn_their_files_setup(timings):
    past = timings("run,test,seconds,file_setup\n1,a::x,1,5\n2,a::x,1,60\n3,a::x,1,5\n3,b::x,1,")
    assert shard.estimate(past, past.suite()).setup == {"a": 5000}


def test_a_files_time_is_shared_among_its_listed_tests(timings):
    past = timings("test,seconds\na.py,30")
    assert seconds(past, ["a.py::x", "a.py::y"]) == {"a.py::x": 15, "a.py::y": 15}


def test_the_file_column_groups_tests_and_serves_a_listing_of_files(timings):
    past = timings("file,test,seconds\na.js,opens,1\na.js,closes,2")
    assert {test.file for test in past.suite().tests} == {"a.js"}
    assert seconds(past, ["a.js"]) == {"a.js": 3}


def test_ids_that_hardly_match_get_a_warning(timings):
    with pytest.warns(InputWarning, match="Only 0 of 2 .*'a.py::x'.*'Login works'"):
        seconds(timings("test,seconds\nLogin works,1"), ["a.py::x", "b.py::y"])


def test_scenarios_repeat_the_past_about_as_often_as_it_happened(timings):
    past = timings("test,seconds\n" + "a,10\n" * 9 + "a,600\nb,5\n")
    estimates = shard.estimate(past, past.suite(tests=["a", "b", "c"]))
    a, b, c = estimates.scenarios(2000).T
    assert (set(a), set(b), set(c)) == ({10_000, 600_000}, {5000}, {7500})
    assert np.mean(a == 600_000) == pytest.approx(0.1, abs=0.02)
    assert estimates.unsteadiness.tolist() == [59_000, 0, 0]


def test_a_slow_day_slows_all_the_tests_of_a_scenario(timings):
    rows = [f"{run},t{test},{time}" for run, time in enumerate([10, 10, 20]) for test in range(9)]
    past = timings("\n".join(["run,test,seconds", *rows]))
    assert set(shard.estimate(past, past.suite()).scenarios(50).sum(axis=1)) == {90_000, 180_000}


def test_the_order_of_rows_changes_nothing(timings, samples):
    header, *rows = (samples / "timings.csv").read_text().splitlines()
    results = []
    for seed in range(3):
        random.Random(seed).shuffle(rows)
        past = timings("\n".join([header, *rows]))
        estimates = shard.estimate(past, past.suite())
        results.append([estimates.ms, estimates.unsteadiness, *estimates.scenarios(5)])
    assert np.array_equal(results[0], results[1]) and np.array_equal(results[0], results[2])
