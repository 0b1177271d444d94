"""Any other command. A small script stands for the runner, and notes the arguments it was given."""

import json
import sys
from pathlib import Path

import pytest

from scheduler import shard
from tests.scheduler.shard.runners.projects import run_batches

SCRIPT = """
import json, os, shutil, sys

print(json.dumps(sys.argv[1:]), file=open("starts", "a"))
ids = [word for word in sys.argv[1:] if word.endswith(".js")]
for report in (word.split("=")[-1] for word in sys.argv if word.startswith("--out")):
    if not report.endswith(".xml"):  # Gradle empties its folder.
        shutil.rmtree(report, ignore_errors=True)
        os.makedirs(report + "/unit")
        report += "/unit/all.xml"
    cases = "".join(
        f'<testcase file="{id}" name="it" time="2">{"<failure/>" * ("bad" in id)}</testcase>'
        for id in ids
    )
    open(report, "w").write(f"<testsuite>{cases}</testsuite>")
sys.exit(any("bad" in id or "crash" in id for id in ids))
"""
COMMAND = [sys.executable, "-SE", "runner.py"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("runner.py").write_text(SCRIPT)


@pytest.fixture
def run(evenly):
    def machine(ids, *words, options=("--shard=1/1",)):
        listing = "\n".join(ids)
        return evenly("shard", "run", *options, "--tests=-", "--", *COMMAND, *words, input=listing)

    return machine


def starts():
    lines = Path("starts").read_text().splitlines() if Path("starts").exists() else []
    return [json.loads(line) for line in lines]


def test_ids_stand_where_the_placeholders_do_and_stay_text(run):
    Path("-c").touch()
    words = ["pytest", "{}", "--tests={}", "-Dtest={,}", '--config={"a":{}}']

    assert run(["-c", "a $(b); {}"], *words).exit_code == 0

    assert starts() == [
        [
            *("pytest", "./-c", "a $(b); {}"),
            *("--tests=-c", "--tests=a $(b); {}"),
            "-Dtest=-c,a $(b); {}",
            '--config={"a":{}}',
        ]
    ]


@pytest.mark.parametrize(
    ("id", "word", "message"),
    [
        ("--bail", "{}", "read as an option"),
        ("a,b", "-Dtest={,}", "holds a comma"),
        ("a", "mocha {}", "inside a script"),
        ("a", "-Dtest=", "write {} or '{,}'"),
    ],
)
def test_an_id_that_would_change_the_command_is_refused(run, id, word, message):
    result = run(["fine", id], word, options=["--shard=1/2"])

    assert (result.exit_code, starts()) == (2, [])
    assert message in result.stderr


def test_the_loop_closes_and_an_empty_share_starts_nothing(run, evenly):
    ids = ["a.js", "bad.js"]
    Path("tests").write_text("\n".join(ids))
    Path("reports").mkdir()
    planning = evenly("shard", "plan", "-m3", "--tests=tests", "-oplan.json", "--", "runner", "{}")
    assert planning.exit_code == 0

    codes = [
        run(ids, "{}", f"--out=reports/{n}.xml", options=["--plan=plan.json", f"--shard={n}/3"])
        for n in (1, 2, 3)
    ]

    assert sorted(result.exit_code for result in codes) == [0, 0, 1]
    assert sorted(start[0] for start in starts()) == ids
    assert shard.read_timings("reports").suite_names == {"."}
    assert evenly("shard", "verify", "plan.json", "reports").exit_code == 0


@pytest.mark.parametrize("report", ["reports/all.xml", "reports"])
def test_a_long_share_and_later_batches_keep_every_report(report):
    ids = [f"{'long/' * 200}{number}.js" for number in range(252)]
    Path("reports").mkdir()

    run_batches([*COMMAND, "{}", f"--out={report}"], ids[:250], ids[250:251], ids[251:], tests=ids)

    assert len(starts()) > 3
    reported = shard.read_timings("reports").observations
    assert sorted(reported["test"]) == sorted(f"{id}::it" for id in ids)
    assert set(reported["suite"]) == {"shop"}


def test_reports_tell_which_tests_failed_only_if_they_explain_the_exit_code():
    batches = ["a.js", "bad.js"], ["b.js", "crash.js"], ["c.js"]
    tests = [id for batch in batches for id in batch]

    ended = run_batches([*COMMAND, "{}", "--out=all.xml"], *batches, tests=tests)

    assert [{id: (o.status, o.seconds) for id, o in each.items()} for each, _ in ended] == [
        {"a.js": ("passed", 2), "bad.js": ("failed", 2)},
        {"b.js": ("failed", 2), "crash.js": ("failed", 2)},
        {"c.js": ("passed", 2)},
    ]


def test_a_cucumber_report_names_the_feature_files():
    def scenario(name, *statuses):
        steps = [{"result": {"status": status, "duration": 500_000_000}} for status in statuses]
        return {"name": name, "keyword": "Scenario", "steps": steps}

    scenarios = [scenario("pays", "passed", "passed"), scenario("new", "undefined")]
    feature = {"uri": "features/cart.feature", "keyword": "Feature", "elements": scenarios}
    Path("report.json").write_text(json.dumps([feature]))

    rows = shard.read_timings("report.json").observations

    assert rows[["test", "seconds", "status"]].to_numpy().tolist() == [
        ["features/cart.feature::pays", 1, "passed"],
        ["features/cart.feature::new", 0.5, "failed"],
    ]
