import pandas as pd
import pytest

from scheduler import shard
from scheduler.errors import InputError, InputWarning


@pytest.mark.parametrize(
    "text",
    [
        "test,seconds\na,92\nb,0.95",
        "nodeid,duration\na,1m 32s\nb,950ms",
        "Spec;Time\na;00:01:32\nb;0,95",
        "name\tduration_ms\na\t92000\nb\t950",
        "file,elapsed\na,92\nb,0.95",
        "id,name,time\n1,a,92\n2,b,0.95",
        "Last week's times\n\ntest,seconds\na,92\n\nb,0.95",
        "Order#,Test Name,Status,Duration(ms)\n1,a,OK,92000\n2,b,Failure,950",
        "Status,Name,Duration in ms,Description\npassed,a,92000,\nbroken,b,950,",
        "NAME,START TIME,DURATION IN MS,SUITE\na,Sat Jan 02 10:00:00 CET 2027,92000,x\nb,,950,x",
        "testCaseTitle,automatedTestName,outcome,durationInMs\nA,a,Passed,92000\nB,b,Failed,950",
    ],
)
def test_usual_headers_and_spellings(read, text):
    assert read(text)["seconds"].to_dict() == {"a": 92, "b": 0.95}


def test_a_workbook(tmp_path):
    path = tmp_path / "times.xlsx"
    pd.DataFrame({"Test": ["007", "NA"], "Seconds": [1.5, 2]}).to_excel(path, index=False)
    rows = shard.read_timings(path).observations
    assert rows[["test", "seconds"]].to_numpy().tolist() == [["007", 1.5], ["NA", 2]]


def test_named_columns_and_a_unit_win_over_the_usual_ones(read):
    rows = read("test,Case,Took\n1,a,1500", columns={"test": "case", "seconds": "Took"}, unit="ms")
    assert rows["seconds"].to_dict() == {"a": 1.5}


def test_repeats_add_up_within_a_run_only(read):
    rows = read("run,test,seconds,status\n1,a,5,failed\n1,a,2,passed\n2,a,3,passed")
    rows = rows.sort_values("run")[["run", "seconds", "status"]]
    assert rows.to_numpy().tolist() == [["1", 7, "passed"], ["2", 3, "passed"]]
    assert read("test,seconds\na,5\na,2")["seconds"].tolist() == [5, 2]


def test_a_repeated_row_is_a_retry_only_after_a_failure(read):
    lines = "1,flaky,2,ok\n1,flaky,5,failed\n1,twin,1,ok\n1,twin,1,ok\n" + "1,broken,3,failed\n" * 3
    rows = read(f"run,test,seconds,status\n{lines}")[["retries", "retry_seconds"]]
    assert rows.T.to_dict("list") == {"flaky": [1, 5], "twin": [0, 0], "broken": [2, 6]}


def test_a_column_that_only_shares_its_name_with_a_historys_is_left_out(read):
    with pytest.warns(InputWarning, match="line 2: The column 'Retries' is not used"):
        assert read("test,seconds,Retries\na,1,allowed")["retries"].tolist() == [0]


def test_pytest_csv_has_a_row_for_each_attempt_and_the_defining_file(read):
    row = 'test_a.py::T::test_b,test_a,test_b,base.py,failed,"two\nlines",9.5e-01\n'
    rows = read("id,module,name,file,status,message,duration\n" + row * 2)
    assert rows[["seconds", "file"]].to_dict("index") == {
        "test_a.py::T::test_b": {"seconds": 1.9, "file": ""}
    }


@pytest.mark.parametrize("scope", ["file", "Test Class", "Suite"])
def test_namesakes_in_different_places_stay_apart(read, scope):
    rows = read(f"{scope},name,time\nx,opens,1\ny,opens,2\ny,closes,3")
    assert rows["seconds"].to_dict() == {"x::opens": 1, "y::opens": 2, "closes": 3}


def test_a_blank_time_gets_a_warning_unless_the_test_was_skipped(read):
    with pytest.warns(InputWarning, match="no time for 1 test, such as 'b'"):
        read("test,seconds,status\na,,skipped\nb,,\nc,1,")


@pytest.mark.parametrize(
    "rows", ["a,1,\nb,2,\nTotal,3,", "Sum,3,\na,1,\nb,2,", "a,1,\nTotal,1,\nb,2,7"]
)
def test_a_total_is_left_out_with_a_warning(read, rows):
    with pytest.warns(InputWarning, match="looks like a total"):
        assert list(read(f"test,seconds,run\n{rows}").index) == ["a", "b"]


def test_a_test_called_sum_is_a_test(read):
    assert list(read("test,seconds\nadd,1\nsum,1\nmul,3").index) == ["add", "sum", "mul"]


def test_a_row_that_names_no_class_is_the_test_that_others_place(read):
    assert list(read("run,class,test,seconds\n1,Cart,pays,1\n2,,pays,2").index) == ["pays", "pays"]


def test_namesakes_in_any_level_of_suite_stay_apart(read):
    rows = "chrome,a,,loads,1\nwebkit,a,,loads,2\nchrome,a,Admin,loads,3\nchrome,a,,pays,4"
    assert read(f"Parent Suite,Suite,Sub Suite,Name,Duration\n{rows}")["seconds"].to_dict() == {
        "chrome::loads": 1,
        "webkit::loads": 2,
        "chrome::Admin::loads": 3,
        "pays": 4,
    }


def test_a_point_in_milliseconds_may_group_thousands(read):
    assert read("test;ms\na;1.500\nb;0.5")["seconds"].to_dict() == {"a": 0.0015, "b": 0.0005}
    with pytest.raises(InputError, match=r"could mean 1\.5 or 1500"):
        read("test;ms\na;1.500\nb;950")


def test_an_exports_options_do_not_apply_to_evenlys_history(read):
    history = "run,test,seconds,evenly_format\n1,a,92,1"
    assert read(history, columns={"test": "Title"}, unit="ms")["seconds"].to_dict() == {"a": 92}


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("test,secnds\na,1", {}, "line 1: .*Did you mean 'secnds'"),
        ("case,took\na,1", {}, "--columns"),
        ("date,test,seconds\nsoon,a,x", {}, "line 2: .*not a duration.*\n.*line 2: .*not a date"),
        ("test,seconds\na,1\n,5", {}, "line 3: .*no test"),
        ("test,seconds\na,\nb,", {}, "no times"),
        ("test,seconds\na,1", {"columns": {"tset": "test"}}, "Did you mean 'test'"),
        ("test,seconds\na,1", {"columns": {"run": "Job"}}, "No column is called 'Job'"),
        ("test,seconds\na,1", {"unit": "ticks"}, "not a unit"),
    ],
)
def test_a_bad_table_is_refused_with_the_fix(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)
