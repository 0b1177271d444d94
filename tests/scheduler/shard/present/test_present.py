import json
from datetime import timedelta

import pandas as pd
import pytest

import reports
from scheduler import shard
from tests.reports.examples import workbook


@pytest.fixture
def timings(tmp_path):
    def write(**seconds):
        path = tmp_path / "timings.csv"
        pd.DataFrame({"test": list(seconds), "seconds": seconds.values()}).to_csv(path, index=False)
        return path

    return write


def section(report, title):
    return next(section for section in report.sections if section.title == title)


def test_a_plan_stands_beside_lpt_equal_count_and_the_bound(timings):
    report = shard.report(shard.plan(timings(a=180, b=180, c=120, d=120, e=120), 2))
    table = report.overview.table.set_index("Method")
    assert report.summary[:2] == (
        "A run should take about 6m 00s, plus the runner's start-up, which was not measured.",
        "For the estimated times, the split is optimal.",
    )
    assert "1m 00s over LPT" in report.summary[2]
    assert table.loc["Longest first (LPT)"].tolist() == [timedelta(0, 420), pytest.approx(1 / 6), 1]
    assert (report.figures["makespan"], report.figures["lpt"]) == (360, 420)


def test_the_wall_clock_has_the_runners_start_up_and_two_figures(timings):
    rows = shard.read_timings(timings(a=41.234, b=30)).observations
    measured = shard.Timings(rows.assign(machine=["1", "2"], startup=[4.0, 4.4]))
    plan = shard.report(shard.plan(measured, 2))
    assert plan.summary[0] == "A run should take about 45s, including 4.2s for the runner to start."
    assert (plan.figures["makespan"], plan.figures["wall_clock"]) == (41.234, 45.434)

    sizing = shard.size(measured, startup=60)
    assert (sizing.sizes[1].seconds, sizing.sizes[1].machine_seconds) == (105.434, 199.634)
    assert "Every figure includes 4.2s for the runner to start." in shard.report(sizing).summary


def test_it_says_when_there_is_nothing_to_gain_and_why(timings):
    report = shard.report(shard.plan(timings(slow=600, b=1, c=1), 2))
    why = "There is nothing to gain over LPT: one long test, slow, takes 10m alone."
    assert why in report.summary


def test_guesses_are_called_guesses(timings):
    report = shard.report(shard.plan(timings(a=5, b=7), 2, tests=["a", "b", "new"]))
    basis = section(report, "Assignment").table.set_index("Test")["Basis"]
    assert basis.to_dict() == {"a": "timed", "b": "timed", "new": "guessed"}
    assert "1 test had no timing, and got a typical one." in report.summary
    assert "split by count" in shard.report(shard.plan(None, 2, tests=["a", "b"])).summary[0]


def test_the_csv_is_the_plan(timings):
    content = reports.render(shard.report(shard.plan(timings(**{"=a": 1.5}), 1)), ".csv")
    assert content == b"test,machine,seconds\n'=a,1,1.5\n"


def test_the_least_steady_test_is_named(tmp_path):
    rows = [f"{run},steady,50\n{run},shaky,{took}\n" for run, took in enumerate([5, 20, 9, 14])]
    (tmp_path / "runs.csv").write_text("run,test,seconds\n" + "".join(rows))
    report = shard.report(shard.plan(tmp_path / "runs.csv", 2))
    assert section(report, "Least steady tests").table["Test"].tolist() == ["shaky"]


def test_the_timeline_ends_when_each_machine_does(samples):
    plan = shard.plan(samples / "timings.csv", 3, workers=2, setup=10)
    panels = section(shard.report(plan), "Timeline").charts[0].panels
    for spans, outcome in zip(panels.values(), (plan, plan.lpt), strict=True):
        workers = spans.groupby("row")["seconds"].sum()
        assert workers.groupby(lambda row: row[0]).max().tolist() == pytest.approx(outcome.times)


def test_size_names_the_fewest_machines_or_what_is_in_the_way(timings):
    path = timings(a=60, b=60, c=60, d=90)
    met = shard.report(shard.size(path, target=150))
    missed = shard.report(shard.size(path, target=70))
    assert met.summary[0] == "To finish in 2m 30s, use 2 machines: a run takes about 2m 30s."
    assert missed.summary[0] == "No number of machines meets the target of 1m 10s."
    assert section(missed, "In the way").table["In the way"].tolist() == ["d"]


def test_every_result_has_every_format(timings, samples, capsys):
    results = [
        shard.plan(timings(a=0, b=0), 3),
        shard.plan(None, 2, tests=shard.Suite.of([])),
        shard.plan(samples / "timings.csv", 20, risk=0.9),
        shard.size(timings(a=60, b=0.5), target=1, startup=30, price=0.01),
        shard.backtest(samples / "timings.csv", 3, last=2),
    ]
    for report in map(shard.report, results):
        reports.show(report)
        assert report.title in capsys.readouterr().out
        assert workbook(reports.render(report, ".xlsx"))["Summary"]["A2"].value == report.summary[0]
        for suffix in (".html", ".md"):
            assert report.title in reports.render(report, suffix).decode()
        assert b"nan%" not in reports.render(report, ".html")
        assert reports.render(report, ".csv").decode().startswith(report.data.columns[0])
        assert json.loads(json.dumps(report.figures, allow_nan=False))
