import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler.errors import InputError, InputWarning
from scheduler.shard import Suite, pick
from scheduler.shard.model.plan_file import Row, SavedPlan

IDS = st.builds(
    "{}.py::{}".format, st.sampled_from(["a", "./a", "b", "c"]), st.text("xyz", max_size=2)
)


def plan_of(*shares, **model):
    rows = [Row(id, number, 1.0) for number, ids in enumerate(shares, 1) for id in ids]
    return SavedPlan(len(shares), tuple(rows), model)


def shares_of(plan, tests):
    return [pick(plan, number, tests).tests for number in range(1, plan.machines + 1)]


@pytest.mark.filterwarnings("ignore:The plan has only")
@given(
    st.dictionaries(IDS, st.integers(1, 3)),
    st.lists(IDS),
    st.sampled_from(["auto", "never"]),
    st.lists(st.sampled_from(["x", "b.py", "*z"]), max_size=2),
)
def test_machines_agree_though_each_lists_in_its_own_order(places, tests, split, together):
    rows = tuple(Row(id, machine, 1.0) for id, machine in places.items())
    plan = SavedPlan(3, rows, {"split": split, "together": together})
    listings = [tests, tests[::-1], sorted(tests)]

    shares = [pick(plan, number, listing).tests for number, listing in enumerate(listings, 1)]

    assert sorted(id for share in shares for id in share) == sorted(set(tests))


def test_a_new_test_goes_by_a_hash_that_never_changes():
    plan = plan_of([], [], [])

    # The first 8 bytes of each id's SHA-256, modulo 3.
    assert shares_of(plan, ["a", "b", "c", "d"]) == [[], ["a", "b"], ["c", "d"]]
    assert pick(plan, 1, ["a", "b"]).unknown == 2


def test_new_cases_of_a_function_go_together_whatever_their_ids():
    plan = plan_of([], [], [])
    listings = [[f"a.py::test[{host}-{n}]" for n in range(4)] for host in "xyz"]

    shares = [pick(plan, number, listing).tests for number, listing in enumerate(listings, 1)]

    assert sorted(map(len, shares)) == [0, 0, 4]


@pytest.mark.parametrize(("reorderable", "order"), [(True, "bca"), (False, "abc")])
def test_the_plans_order_is_kept_only_if_the_runner_takes_it(reorderable, order):
    suite = replace(Suite.of("abc"), reorderable=reorderable)

    assert pick(plan_of(["c", "a"]), 1, suite).tests == list(order)


@pytest.mark.parametrize("model", [{"split": "never"}, {"together": ["a.py"]}, {"runner": "jest"}])
def test_new_tests_join_those_they_must_run_with(model):
    tests = [f"a.py::{number}" for number in range(8)]

    assert shares_of(plan_of(["b.py::0"], ["a.py::5"], **model), [*tests, "b.py::0"])[1] == tests


def test_patterns_that_overlap_make_one_group():
    plan = plan_of(["x"], ["y", "xy"], together=["x", "y"])

    assert shares_of(plan, ["x", "xy", "y"]) == [["x", "xy", "y"], []]


def test_the_runners_ties_beat_the_plan():
    suite = Suite.of(["a.js::1", "a.js::2"], by_file=True)

    assert shares_of(plan_of(["a.js::2"], ["a.js::1"]), suite) == [[], ["a.js::1", "a.js::2"]]


def test_ids_come_out_as_the_list_spells_them():
    plan = plan_of(["./e2e/b.js"], ["e2e\\a.js"])

    assert shares_of(plan, ["e2e/a.js", "e2e/b.js"]) == [["e2e/b.js"], ["e2e/a.js"]]


def test_a_plan_of_other_tests_is_warned_of():
    with pytest.warns(InputWarning, match="'old' and 'new'"):
        pick(plan_of(["old"]), 1, ["new"])


@pytest.mark.parametrize("machine", [0, 3])
def test_a_machine_that_the_plan_lacks(machine):
    with pytest.raises(InputError, match="machines 1 to 2"):
        pick(plan_of(["a"], ["b"]), machine, ["a", "b"])


@pytest.mark.parametrize(("rows", "code"), [("a,1\nb,2\n", 0), ("a,1\nb,1\n", 2)])
def test_a_table_has_idle_machines_only_if_it_ran_out_of_tests(evenly, tmp_path, rows, code):
    (tmp_path / "plan.csv").write_text(f"test,machine\n{rows}")

    result = evenly("shard", "pick", tmp_path / "plan.csv", 3, "--tests", "-", input="a\nb\nnew\n")

    assert (result.exit_code, result.stdout) == (code, "")


def test_the_command_prints_ids_alone_and_imports_nothing_heavy(tmp_path):
    (tmp_path / "plan.json").write_text(plan_of(["b é", "gone"], ["a"]).to_json(), "utf-8")
    evenly = [sys.executable, "-X", "importtime", "-c", "from scheduler.cli import main; main()"]
    line = [*evenly, "shard", "pick", tmp_path / "plan.json", "1", "--tests", "-"]

    done = subprocess.run(line, input="a\nb é\n", capture_output=True, text=True, check=True)

    assert done.stdout == "b é\n"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert imported.isdisjoint({"pandas", "numpy", "pydantic", "rich"})


@pytest.mark.parametrize("seconds", [[0, 0, 0, 0, 1], [100, 1, 1, 1, 1], [1, 1]])
def test_a_table_serves_every_machine_it_was_planned_for(evenly, tmp_path, monkeypatch, seconds):
    monkeypatch.chdir(tmp_path)
    tests = [f"a.py::{number}" for number in range(len(seconds))]
    rows = "".join(f"{test},{time}\n" for test, time in zip(tests, seconds, strict=True))
    (tmp_path / "times.csv").write_text(f"test,seconds\n{rows}")
    evenly("shard", "plan", "times.csv", "-m4", "--setup=20s", "-o", "plan.csv")

    shares = [pick("plan.csv", number, tests).tests for number in range(1, 5)]

    assert sorted(test for share in shares for test in share) == tests
