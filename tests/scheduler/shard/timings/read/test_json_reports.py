import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scheduler.errors import InputError
from scheduler.shard.runners.common.json_format import json_reports
from scheduler.shard.timings.read.json_reports import read_json
from scheduler.shard.timings.read.splitters import JSON_FORMATS

ATTEMPTS = ["seconds", "status", "retries", "retry_seconds"]


def attempt(start, ms, status="passed"):
    at = f"2027-01-02T10:00:{start:02}.000Z"
    return {"workerIndex": 0, "startTime": at, "duration": ms, "status": status}


def playwright_report(**results):
    specs = [
        {"title": title, "tests": [{"projectName": "webkit", "results": attempts}]}
        for title, attempts in results.items()
    ]
    return {"suites": [{"file": "a.spec.ts", "suites": [{"title": "pay", "specs": specs}]}]}


def jest_file(name, span, **durations):
    tests = [
        {"ancestorTitles": ["pay"], "title": title, "duration": ms, "status": "passed"}
        for title, ms in durations.items()
    ]
    return {"name": name, "startTime": 1000, "endTime": 1000 + span, "assertionResults": tests}


def test_playwright_attempts_add_up_and_gaps_show_hooks(read):
    report = playwright_report(
        card=[attempt(0, 1000)], cash=[attempt(6, 2000, "timedOut"), attempt(8, 500)], cut=[]
    )
    rows = read(report)
    assert rows["seconds"].dropna().to_dict() == {
        "a.spec.ts::[webkit] › pay › card": 1,
        "a.spec.ts::[webkit] › pay › cash": 2.5,
    }
    assert rows["status"].tolist() == ["passed", "passed", "not run"]
    assert set(rows["setup"]) == {5}


def test_jest_shows_setup_and_a_file_that_did_not_load(read):
    files = [jest_file("/ci/a.test.js", 5000, card=1500), jest_file("/ci/b.test.js", 0)]
    rows = read({"wasInterrupted": False, "testResults": files})
    assert rows.loc["/ci/a.test.js::pay card", ["seconds", "setup"]].tolist() == [1.5, 3.5]
    assert rows.loc["/ci/b.test.js", "status"] == "not run"


def test_vitest_names_a_test_as_its_junit_does(read):
    rows = read({"testResults": [jest_file("a.test.js", 1500, card=1500)]})
    assert rows["seconds"].to_dict() == {"a.test.js::pay > card": 1.5}
    assert rows["setup"].isna().all()


def test_playwright_counts_only_the_attempts_that_failed_unexpectedly(read):
    report = playwright_report(
        flaky=[attempt(0, 1000, "timedOut"), attempt(1, 2000, "failed"), attempt(3, 500)],
        serial=[attempt(4, 1000), attempt(5, 1000)],
        known_bug=[attempt(6, 1000, "failed")],
    )
    report["suites"][0]["suites"][0]["specs"][2]["tests"][0]["expectedStatus"] = "failed"
    assert read(report)[ATTEMPTS].to_numpy().tolist() == [
        [3.5, "passed", 2, 3],
        [2, "passed", 0, 0],
        [1, "passed", 0, 0],
    ]


@pytest.mark.parametrize(
    "marks",
    [{"invocations": 3, "duration": 1000}, {"failureMessages": ["a", "b"], "duration": 3000}],
    ids=["Jest", "Vitest"],
)
def test_retries_are_a_part_of_the_test_and_not_of_its_files_setup(read, marks):
    file = jest_file("a.test.js", 3500, card=0)
    file["assertionResults"][0] |= marks
    rows = read({"testResults": [file]})
    assert rows[[*ATTEMPTS, "setup"]].to_numpy().tolist() == [[3, "passed", 2, 2, 0.5]]


def test_a_shared_rspec_example_belongs_to_the_file_that_runs_it(read):
    example = {"id": "./a_spec.rb[1:2]", "file_path": "./shared.rb", "status": "passed"}
    rows = read({"examples": [example | {"full_description": "Cart adds", "run_time": 2}]})
    assert rows["seconds"].to_dict() == {"./a_spec.rb::Cart adds": 2}


@pytest.mark.parametrize(
    "content",
    [
        {"a.rb": 1.5, "b.rb": 20},
        [["a.rb", 1.5], ["b.rb", 20]],
        {"durations": [{"spec": "a.rb", "duration": 1500}, {"spec": "b.rb", "duration": 20000}]},
        {"a.rb": {"time": 1500, "weight": 1}, "b.rb": {"time": 20000, "weight": 9}},
        "\nRandomized with seed 12\na.rb:1.5\r\nb.rb:20\n",
    ],
    ids=["seconds by test", "pairs", "cypress-split", "cypress-parallel", "parallel_tests"],
)
def test_other_splitters_files(read, content):
    assert read(content)["seconds"].to_dict() == {"a.rb": 1.5, "b.rb": 20}


def test_a_repeat_in_a_splitters_file_is_another_observation(read):
    assert read("a.rb:1\na.rb:3\n")["seconds"].tolist() == [1, 3]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a.py::b": 1', "cut short"),
        ("[" * 100_000, "nested far deeper"),
        ("// timings\n{}", "damaged"),
        ("7", "holds no timings"),
        ({"a.py::b": 1, "a.py::c": "soon"}, "'a.py::c' is 'soon'"),
        ('{"a.py::b": NaN}', "is nan"),
        ({"name": "shop", "scripts": {}}, "holds no timings"),
        ({"durations": [{"spec": "a"}]}, "looks like cypress-split"),
        (playwright_report(card=[]), "lists tests but has no times"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json_is_refused_by_name(read, content, message):
    with pytest.raises(InputError, match=rf"bad\.json: .*{message}"):
        read(content, "bad.json")


KEYS = "suites specs tests results file title testResults assertionResults name durations spec "
KEYS += "duration examples weight time status startTime"
DOCUMENTS = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=8,
)


@given(st.dictionaries(st.sampled_from(KEYS.split()), DOCUMENTS, max_size=2) | DOCUMENTS)
def test_any_json_gives_sound_observations_or_an_input_error(document):
    with contextlib.suppress(InputError):
        for test, seconds, *_ in read_json(json.dumps(document), json_reports() + JSON_FORMATS):
            assert isinstance(test, str)
            assert not seconds < 0
