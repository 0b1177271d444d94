import json
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.shard.runners.labels import Label, add_labels


@pytest.fixture(autouse=True)
def plan(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plan.csv").write_text("test,machine\nt.py::a,1\nt.py::b,2\n")
    Path("reports").mkdir()


def report(name, *names, body="", machine=None):
    cases = "".join(f'<testcase classname="t" name="{n}" time="1">{body}</testcase>' for n in names)
    path = Path(f"reports/{name}.xml")
    path.write_text(f'<testsuite name="pytest">{cases}</testsuite>')
    if machine:
        add_labels([path], Label(".", machine))


def test_a_retry_a_skip_and_a_report_named_twice_are_no_fault(evenly):
    report(1, "a", "a")
    report(2, "b", body="<skipped/>")

    result = evenly("shard", "verify", "plan.csv", "reports", Path("reports/1.xml").absolute())

    assert result.exit_code == 0
    assert result.stdout == "Every test ran exactly once: 2 tests in 2 reports.\n"


def test_missing_and_repeated_tests_are_named(evenly):
    report(1, "a")
    report(2, "a")

    result = evenly("shard", "verify", "plan.csv", "reports")

    assert result.exit_code == 1
    assert "Did not run: t.py::b (machine 2)" in result.stdout
    assert "Ran more than once: t.py::a (in reports/1.xml and reports/2.xml)" in result.stdout


def test_labels_tell_a_retried_job_from_another_machine(evenly):
    report("first", "a", "b", machine="1")
    report("again", "a", machine="1")
    result = evenly("shard", "verify", "plan.csv", "reports")
    assert result.exit_code == 0
    assert "A retried job ran 1 test again." in result.stdout

    report("other", "b", machine="2")
    assert list(shard.verify("plan.csv", "reports").repeated) == ["t.py::b"]


def test_with_no_label_a_retried_job_is_a_second_report_of_a_share_that_failed():
    report(1, "a", body="<failure/>")
    report("1-again", "a")
    report(2, "b")
    verdict = shard.verify("plan.csv", "reports")
    assert (verdict.ok, verdict.retried) == (True, ("t.py::a",))

    report(2, "a", "b")
    assert list(shard.verify("plan.csv", "reports").repeated) == ["t.py::a"]


def test_a_nested_class_may_have_a_report_of_its_own():
    Path("plan.csv").write_text("test,machine\nshop.Cart,1\nshop.Pay,1\n")
    for name in ("shop.Cart", "shop.Cart$Empty", "shop.Pay$Card$Visa"):
        case = f'<testcase classname="{name}" name="works" time="1"/>'
        Path(f"reports/TEST-{name}.xml").write_text(f"<testsuite>{case}</testsuite>")

    assert shard.verify("plan.csv", "reports").ok
    planned = shard.plan("reports", 1, tests=["shop.Cart", "shop.Pay"]).saved().rows
    assert {row.test: row.seconds for row in planned} == {"shop.Cart": 2, "shop.Pay": 1}


def test_the_tests_that_exist_now_replace_the_plans(evenly):
    report(1, "a")

    arguments = ["plan.csv", "reports", "--tests", "-", "--json"]
    result = evenly("shard", "verify", *arguments, input="t.py::a\nt.py::new\n")

    assert [each["test"] for each in json.loads(result.stdout)["missing"]] == ["t.py::new"]


def test_one_machine_may_report_in_two_formats(evenly):
    Path("plan.csv").write_text("test,machine\na.test.js,1\n")
    case = '<testcase classname="a" name="a" file="a.test.js" time="1"/>'
    Path("reports/1.xml").write_text(f'<testsuite name="a" time="1">{case}</testsuite>')
    test = {"fullName": "a", "title": "a", "ancestorTitles": [], "status": "passed", "duration": 1}
    file = {"name": "/repo/a.test.js", "startTime": 1, "endTime": 9, "assertionResults": [test]}
    Path("reports/1.json").write_text(json.dumps({"numTotalTests": 1, "testResults": [file]}))

    assert "1 test in 2 reports" in evenly("shard", "verify", "plan.csv", "reports").stdout
    assert evenly("shard", "verify", "plan.csv", "reports").exit_code == 0

    add_labels([Path("reports/1.xml")], Label(".", "1"))
    add_labels([Path("reports/1.json")], Label(".", "2"))
    assert evenly("shard", "verify", "plan.csv", "reports").exit_code == 1


def test_in_python_a_string_is_one_path(tmp_path):
    (tmp_path / "tests").write_text("a.js\n")
    (tmp_path / "report").write_text('<testsuite><testcase file="a.js" name="x"/></testsuite>')
    plan = shard.plan(None, 1, tests="tests").saved()

    assert shard.pick(plan, 1, "tests").tests == ["a.js"]
    assert shard.verify(plan, "report", "tests").ok
