"""Suites that share test ids, a folder of reports and a history are told apart."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from scheduler import shard
from scheduler.errors import InputError, InputWarning
from scheduler.shard.model.suite_names import folder_name
from scheduler.shard.runners.labels import Label, add_labels

# As the first release wrote it.
OLD_HISTORY = """run,date,test,seconds,status,file_setup,file,evenly_format
1,2027-01-01,a.js::x,7,passed,,,1
1,2027-01-01,b.js::x,5,passed,,,1
"""


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in (".git", "results", "packages/api"):
        Path(folder).mkdir(parents=True)


def report(suite, **times):
    cases = "".join(f'<testcase file="{f}.js" name="x" time="{s}"/>' for f, s in times.items())
    path = Path(f"results/{len(list(Path('results').iterdir()))}.xml")
    path.write_text(f"<testsuite>{cases}</testsuite>")
    if suite:
        add_labels([path], Label(suite))
    return path


def planned(timings="history.csv", **options):
    return {row.test: row.seconds for row in shard.plan(timings, 1, **options).saved().rows}


@pytest.mark.parametrize("name", ["api", '--a---b-- "é" \\ --> 😀'])
def test_a_labelled_report_is_still_valid_and_gives_its_name_back(name):
    document = {
        "numTotalTests": 1,
        "testResults": [
            {
                "name": "a.js",
                "assertionResults": [{"title": "x", "status": "passed", "duration": 1}],
            }
        ],
    }
    Path("results/jest.json").write_text(json.dumps(document))
    add_labels([Path("results/jest.json")], Label(name))

    assert ElementTree.parse(report(name, a=1)).find("testcase") is not None
    assert json.loads(Path("results/jest.json").read_text()) == {"evenlySuite": name, **document}
    assert shard.read_timings("results").observations["suite"].tolist() == [name, name]


def test_a_file_that_is_no_report_gets_no_label():
    files = {
        "coverage.xml": "<coverage></coverage>",
        "cache.json": '{"paths": {"summary": "", "examples": []}}',
    }
    for name, text in files.items():
        Path(name).write_text(text)

    add_labels(map(Path, [*files, "gone.xml"]), Label("api"))

    assert {name: Path(name).read_text() for name in files} == files


def test_the_default_name_does_not_depend_on_where_the_checkout_is(monkeypatch):
    assert (folder_name(), folder_name(Path("packages/api"))) == (".", "packages/api")

    Path(".git").rmdir()
    monkeypatch.chdir("packages/api")
    assert folder_name(arguments=["plan.json"]) == "."
    assert folder_name(arguments=["--junitxml=../../results/1.xml"]) == "packages/api"


def test_each_suite_is_planned_from_its_own_rows(monkeypatch):
    report("packages/api", a=10, b=1)
    report(".", a=2)
    shard.record("results", "history.csv")

    assert planned() == {"a.js::x": 2}
    assert planned(suite="packages/api") == {"a.js::x": 10, "b.js::x": 1}
    monkeypatch.chdir("packages/api")
    assert planned("../../history.csv") == {"a.js::x": 10, "b.js::x": 1}


@pytest.mark.parametrize("command", [["plan", "-m2"], ["size"], ["backtest", "-m2"]])
def test_a_choice_is_asked_for_only_among_several_suites(evenly, command):
    for run in (1, 2):
        shard.record(report("api", a=1), "history.csv", run=run)
    assert evenly("shard", *command, "history.csv").exit_code == 0

    shard.record(report("web", a=1), "history.csv", run=2)
    assert (
        "'api' and 'web'. Choose one with --suite"
        in evenly("shard", *command, "history.csv").stderr
    )
    assert evenly("shard", *command, "history.csv", "--suite=api").exit_code == 0


def test_a_new_suite_does_not_take_anothers_timings():
    with pytest.warns(InputWarning, match="'api' are not used"):
        assert planned(report("api", a=10), suite="web", tests=["a.js::x"]) == {"a.js::x": 1}


def test_an_old_history_keeps_its_rows_and_serves_a_suite_that_now_has_a_name():
    Path("history.csv").write_text(OLD_HISTORY)
    assert planned(suite="api") == {"a.js::x": 7, "b.js::x": 5}

    shard.record(report("api", a=7), "history.csv", run=2, commit="")

    assert planned() == planned(suite="api") == {"a.js::x": 7, "b.js::x": 5}
    header, *old, new = Path("history.csv").read_text().splitlines()
    assert (header, new[-6:]) == (f"{OLD_HISTORY.split()[0]},evenly_suite", ",3,api")
    assert old == [f"{line}," for line in OLD_HISTORY.split()[1:]]


def test_named_rows_take_the_place_of_old_rows():
    Path("history.csv").write_text(OLD_HISTORY)

    assert shard.record(report("api", a=1, b=1), "history.csv", run=2, keep=1).trimmed == 2


def test_a_busy_suite_does_not_push_out_a_quiet_one():
    shard.record(report("quiet", a=9), "history.csv", run=1)
    for run in (2, 3):
        shard.record(report("busy", a=1), "history.csv", run=run, keep=1)

    assert shard.read_timings("history.csv").observations["run"].tolist() == ["1", "3"]


def test_record_names_plain_reports_and_leaves_out_other_suites():
    other = report("web", a=1)
    with pytest.raises(InputError, match="belong to the suite 'web'"):
        shard.record(other, "history.csv", suite="api")

    with pytest.warns(InputWarning, match="'web' are not recorded"):
        shard.record([other, report(None, a=5)], "history.csv", suite="api")
    assert planned() == planned(suite="api") == {"a.js::x": 5}


@pytest.mark.parametrize("plan", ["plan.json", "plan.csv"])
def test_a_plan_is_not_verified_by_another_suites_reports(evenly, plan):
    own = report("api", a=1)
    report("web", a=1)
    evenly("shard", "plan", own, "-m1", "-o", plan)
    assert evenly("shard", "verify", plan, "results").exit_code == 0

    own.unlink()
    assert evenly("shard", "verify", plan, "results").exit_code == 1


def test_a_plan_without_a_name_is_for_the_working_directorys_suite(evenly):
    Path("plan.csv").write_text("test,machine\na.js,1\n")
    report("web", a=1)
    assert evenly("shard", "verify", "plan.csv", "results").exit_code == 1
    assert evenly("shard", "verify", "plan.csv", "results", "--suite=web").exit_code == 0


@pytest.mark.parametrize("name", ["", " api", "a\nb", "x" * 501])
def test_a_name_that_a_table_would_change_is_refused(evenly, name):
    result = evenly("shard", "record", report(None, a=1), "--into=history.csv", "--suite", name)

    assert result.exit_code == 2
    assert "cannot be the name of a suite" in result.stderr
