import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from scheduler import shard
from scheduler.errors import InputError
from scheduler.shard.runners.detect import open_adapter
from tests.scheduler.shard.runners.projects import run_batches, select

RUNNER = "go"

AWKWARD = """package shop

import ("fmt"; "testing")

// func TestInAComment(t *testing.T) {}
var text, quote = `
func TestInAString(t *testing.T) {}`, '"'

type suite struct{}
func (suite) TestMethod(t *testing.T) {}
func Testlower(t *testing.T) {}
func TestMain(m *testing.M) { m.Run() }
func Test(t *testing.T) {}
func TestÉclair (
    t *testing.T,
) { t.Run("one", func(t *testing.T) {}) }
func BenchmarkAdd(b *testing.B) {}
func FuzzAdd(f *testing.F) { f.Add(1); f.Fuzz(func(*testing.T, int) {}) }
func Example() {
    if true { fmt.Println("}") } // A brace.
    // Unordered output:
    // }
}
func Example_silent() { fmt.Println() }
// Output: not in the body
func Example_notLast() {
    // Output: a

    fmt.Println("a") // The last comment.
}
"""


def write_package(project, name, **tests):
    functions = "".join(f"func {test}(t *testing.T) {{ {body} }}\n" for test, body in tests.items())
    project.write(f"{name}/a_test.go", f'package {name}\nimport "testing"\n{functions}')


def statuses(outcomes):
    return {id.removeprefix("shop/"): each.status for id, each in outcomes.items()}


def test_the_listing_is_what_go_runs_under_each_filter(project):
    project.write("a_test.go", AWKWARD)
    tagged = '//go:build slow\npackage shop_test\nimport "testing"\nfunc TestSlow(*testing.T) {}'
    project.write("b_test.go", tagged)
    subprocess.run(["go", "test", "-c", "-vet=off", "-tags=slow", "-o", "binary"], check=True)

    for filters in (
        "",
        "-run=É/two|^(Ex|Slow)",
        "-skip=É/one|^Test$|Fuzz",
        "-run=[/|T]est -skip=w$",
    ):
        own = [word.replace("-", "-test.", 1) for word in filters.split()]
        printed = subprocess.check_output(["./binary", "-test.v", *own], text=True)
        ran = {f"shop::{name}" for name in re.findall(r"^=== RUN +([^/\n]+)$", printed, re.M)}
        assert (
            set(shard.list_tests(["go", "test", "-tags", "slow", *filters.split()]).listed) == ran
        )

    assert "shop::TestSlow" not in shard.list_tests(["go", "test"]).listed
    for whole in (r"-run=\pL", "-bench=.", "-args -test.skip=A"):
        assert shard.list_tests(["go", "test", *whole.split()]).listed == ("shop",)


def test_failures_end_and_print_as_in_the_plain_run(project, capfd):
    nested = 't.Log("why"); t.Run("in", func(t *testing.T) { t.Error("two\\nlines") })'
    write_package(project, "cart", TestOK='t.Log("quiet")', TestNo=nested, TestSkip="t.Skip()")
    write_package(project, "broken", TestOK="no_such_name")
    project.write("untested/a.go", "package untested")
    command = ["go", "test", "-vet=off", "-count=1", "./..."]
    assert subprocess.run(command).returncode == 1
    plain = capfd.readouterr()

    [(outcomes, code)] = run_batches(command, shard.list_tests(command).listed)

    shown = capfd.readouterr()
    assert code == 1
    assert statuses(outcomes) == {
        "cart::TestOK": "passed",
        "cart::TestNo": "failed",
        "cart::TestSkip": "skipped",
        "broken::TestOK": "failed",
        "untested": "passed",
    }
    lines = [sorted(re.sub(r"[\d.]+s", "", each.out).splitlines()) for each in (shown, plain)]
    assert lines[0] == lines[1]
    assert shown.err == plain.err


def test_equal_names_go_their_own_ways_and_no_report_is_replaced(project, evenly, saved_plan):
    write_package(project, "a", TestOne="One()", TestTwo="Two()")
    write_package(project, "b", TestOne="", TestTwo="")
    project.write("a/a.go", "package a\nfunc One() { println() }\nfunc Two() { println() }\n")
    project.write("untested/a.go", "package untested")
    reports = ["--junitfile", "reports/all.xml", "--jsonfile=reports/all.json"]
    command = ["gotestsum", *reports, "--", "-vet=off", "-count=1", "-coverprofile=cover", "./..."]
    batches = ["shop/a::TestOne", "shop/b::TestTwo"], ["shop/a::TestTwo", "shop/untested"]
    Path("reports").mkdir()
    project.write("cover", "mode: set\nleft from an earlier run\n")

    ended = run_batches(command, *batches)

    assert [(list(outcomes), code) for outcomes, code in ended] == [(ids, 0) for ids in batches]
    reported = shard.read_timings("reports").observations
    assert sorted(reported["test"]) == sorted(2 * [*batches[0], *batches[1]])
    assert set(reported["suite"]) == {"shop"}
    covered = subprocess.check_output(["go", "tool", "cover", "-func=cover"], text=True)
    assert re.search(r"total:.*100\.0%", covered)
    saved_plan(*batches)
    assert evenly("shard", "verify", "plan.json", "reports", "--suite=shop").exit_code == 0


def test_a_rerun_that_passes_is_a_pass_and_a_panic_leaves_tests_unreached(project):
    flaky = 'if os.Mkdir("tried", 0o755) == nil { t.Fail() }'
    write_package(project, "a", TestFlaky=flaky, TestPanic='panic("no")', TestLast="")
    source = Path("a/a_test.go")
    source.write_text(source.read_text().replace('"testing"', '("os"; "testing")'))
    command = ["gotestsum", "--rerun-fails", "--packages", "./...", "--", "-vet=off"]

    rerun, panic = run_batches(
        command, ["shop/a::TestFlaky"], ["shop/a::TestPanic", "shop/a::TestLast"]
    )

    assert (statuses(rerun[0]), rerun[1]) == ({"a::TestFlaky": "passed"}, 0)
    assert rerun[0]["shop/a::TestFlaky"].retries == 1
    assert statuses(panic[0]) == {"a::TestPanic": "failed"}
    assert panic[1] != 0


def test_printed_json_is_kept_over_batches_and_an_unexplained_failure_counts(project):
    settings = json.dumps({"GOVERSION": "go1.22.0", "GOFLAGS": ""}, indent=1)
    packages = "\n".join(json.dumps({"ImportPath": name}, indent=1) for name in "ab")
    event = r"{\"Action\":\"pass\",\"Package\":\"$last\",\"Elapsed\":1}"
    answers = (
        f"""env) echo '{settings}';; list) echo '{packages}';; *) echo "{event}"; [ $last = a ]"""
    )
    project.write("fake/go", f"#!/bin/sh\nfor last; do :; done\ncase $1 in {answers};; esac")
    Path("fake/go").chmod(0o755)
    terminal = os.dup(1)

    try:
        with Path("report.json").open("wb") as report:
            os.dup2(report.fileno(), 1)
        ended = run_batches(["fake/go", "test", "-json", "./..."], ["a"], ["b"])
    finally:
        os.dup2(terminal, 1)
        os.close(terminal)

    assert [statuses(outcomes) for outcomes, _ in ended] == [{"a": "passed"}, {"b": "failed"}]
    rows = shard.read_timings("report.json").observations
    assert rows[["suite", "test"]].to_numpy().tolist() == [["shop", "a"], ["shop", "b"]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "go test -short ./... -skip No -update yes -count 2 -args -x ./...",
            "go test -short -skip No -count 2 -skip=^(TestTwo)$|No -json shop/a -update yes "
            "-args -x ./...",
        ),
        ("env A=1 go -C a test ../...", "env A=1 go test -C a -skip=^(TestTwo)$ -json shop/a"),
        (
            "go tool gotestsum -f dots --jsonfile=j",
            "go tool gotestsum -f dots --jsonfile=j --jsonfile=j --packages=shop/a -- "
            "-skip=^(TestTwo)$",
        ),
    ],
)
def test_the_users_arguments_are_kept(project, line, expected):
    write_package(project, "a", TestOne="", TestTwo="")
    write_package(project, "b", TestOne="")

    with open_adapter(line.split()) as adapter:
        [command] = select(adapter, ["shop/a::TestOne"])

    assert " ".join(command.words) == expected


def test_a_folder_called_go_is_not_the_runner():
    with open_adapter(["uv", "run", "--directory", "go", "pytest"]) as adapter:
        assert adapter.command.runner == "pytest"


def test_an_old_go_is_refused_by_name(project, monkeypatch):
    settings = json.dumps({"GOVERSION": "go1.21.13", "GOFLAGS": ""}, indent=1)
    project.write("old/go", f"#!/bin/sh\necho '{settings}'")
    Path("old/go").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("old").resolve()), prepend=os.pathsep)

    with pytest.raises(InputError, match=r"needs Go 1\.22 or later\. This is go1\.21"):
        shard.list_tests(["go", "test"])
