import pytest

from scheduler.errors import InputError, InputWarning


def pytest_report(body):
    return f'<testsuites><testsuite name="pytest" time="99">{body}</testsuite></testsuites>'


def test_pytest_class_names_become_node_ids(read):
    rows = read(
        pytest_report("""
        <testcase classname="tests.test_pay.TestCard.TestVisa" name="test_ok[1.5]" time="2"/>
        <testcase classname="v1.2.test_old" file="v1.2/test_old.py" name="test_a" time="3"/>
        <testcase classname="test_api.TestGet" file="base.py" name="test_inherited" time="4"/>
        <testcase classname="" name="test_broken" time="0"><error/></testcase>""")
    )
    assert rows["seconds"].to_dict() == {
        "tests/test_pay.py::TestCard::TestVisa::test_ok[1.5]": 2,
        "v1.2/test_old.py::test_a": 3,
        "test_api.py::TestGet::test_inherited": 4,
    }
    assert rows["setup"].isna().all()


def test_pytest_attempts_add_up_and_a_failure_stands(read):
    case = '<testcase classname="test_a" name="test_b" time="2">{}</testcase>'
    rows = read(pytest_report(case.format("") + case.format("<failure/>")))
    assert rows[["seconds", "status"]].to_numpy().tolist() == [[4, "failed"]]


@pytest.mark.parametrize(
    ("suite", "endings", "retries"),
    [
        ('name="pytest" tests="1"', ["", "", ""], 2),
        ('name="pytest" tests="2"', ["", "<failure/>", "<error/>"], 1),
        ('name="pytest" tests="3"', ["", "", ""], 0),
        ('name="cart"', ["", "", ""], 0),
    ],
    ids=["reruns", "a rerun and a teardown error", "--dist each", "namesakes"],
)
def test_a_repeated_name_is_not_always_a_retry(read, suite, endings, retries):
    cases = "".join(f'<testcase classname="t" name="a" time="2">{e}</testcase>' for e in endings)
    rows = read(f"<testsuite {suite}>{cases}</testsuite>")
    assert rows[["seconds", "retries", "retry_seconds"]].to_numpy().tolist() == [
        [6, retries, 2 * retries]
    ]


def test_surefire_shows_retries_with_or_without_their_times(read):
    rows = read("""<testsuite>
        <testcase classname="A" name="flaky" time="1"><flakyFailure time="3"/></testcase>
        <testcase classname="A" name="broken" time="1"><error/><rerunError/><rerunFailure/>
        </testcase></testsuite>""")
    assert rows[["seconds", "status", "retries", "retry_seconds"]].to_numpy().tolist() == [
        [4, "passed", 1, 3],
        [1, "failed", 2, 0],
    ]


def test_subtests_are_a_part_of_their_parent(read):
    times = {"TestA/x": 1, "TestA/x/y": 1, "TestA": 3, "TestParallel": 0, "TestParallel/x": 2}
    cases = [f'<testcase classname="m/p" name="{n}" time="{s}"/>' for n, s in times.items()]
    titles = [f'<testcase file="a.js" name="{n}" time="1"/>' for n in ("users", "users/new")]
    assert read(f"<testsuite>{''.join(cases + titles)}</testsuite>")["seconds"].to_dict() == {
        "m/p::TestA": 3,
        "m/p::TestParallel": 2,
        "a.js::users": 1,
        "a.js::users/new": 1,
    }


def test_a_node_test_with_subtests_counts_once(read):
    rows = read("""<testsuites><testsuite name="parent" time="6">
        <testcase name="a" time="2" classname="test"/>
        <testsuite name="b" time="3"><testcase name="c" time="2" classname="test"/></testsuite>
        </testsuite></testsuites>""")
    assert rows[["seconds", "setup"]].to_numpy().tolist() == [[2, 2], [2, 2]]


def test_measured_fixtures_leave_the_test_that_held_them(read):
    rows = read(
        pytest_report("""
        <properties>
          <property name="file set-up in v1.2/test_a.py::test_1" value="5"/>
          <property name="session set-up in v1.2/test_a.py::test_1" value="20"/>
          <property name="file set-up in v1.2/test_a.py::test_2" value="2"/>
        </properties>
        <testcase classname="v1.2.test_a" name="test_1" time="26"/>
        <testcase classname="v1.2.test_a" name="test_2" time="3"/>
        <testcase classname="test_b" name="test_1" time="4"/>""")
    )
    assert rows[["seconds", "setup"]].to_numpy().tolist() == [[1, 7], [1, 7], [4, 0]]


def test_playwright_projects_are_separate_tests_and_earlier_attempts_count(read):
    rows = read("""<testsuites id="" name="">
        <testsuite name="a.spec.ts" hostname="webkit" time="5">
          <testcase classname="a.spec.ts" name="[webkit] pay › card" time="2">
            <flakyFailure time="3"/></testcase></testsuite>
        <testsuite name="a.spec.ts" hostname="" time="0">
          <testcase classname="a.spec.ts" name="pay › card"><skipped/></testcase></testsuite>
        </testsuites>""")
    assert rows.loc["a.spec.ts::[webkit] › pay › card", "seconds"] == 5
    assert rows.loc["a.spec.ts::pay › card", "status"] == "skipped"


def test_a_suites_time_beyond_its_tests_is_its_files_setup(read):
    rows = read("""<testsuites name="jest tests"><testsuite name="pay" time="10">
        <testcase classname="pay twin" name="pay twin" file="a.test.js" time="1"/>
        <testcase classname="pay twin" name="pay twin" file="a.test.js" time="2"/>
        </testsuite></testsuites>""")
    assert rows[["seconds", "setup"]].to_dict("index") == {
        "a.test.js::pay twin": {"seconds": 3, "setup": 7}
    }


def test_a_jest_report_without_files_says_how_to_get_them(read):
    with pytest.warns(InputWarning, match="JEST_JUNIT_ADD_FILE_ATTRIBUTE"):
        rows = read("""<testsuites name="jest tests"><testsuite name="undefined">
            <testcase classname=" adds" name=" adds" time="1"/></testsuite></testsuites>""")
    assert list(rows.index) == ["adds"]


def test_a_file_under_two_vitest_projects_takes_both_times(read):
    suite = """<testsuite name="a.test.ts" hostname="ci" time="3">
        <testcase classname="a.test.ts" name="x &gt; y" time="1"/></testsuite>"""
    rows = read(f'<testsuites name="vitest tests">{suite * 2}</testsuites>')
    assert rows.loc["a.test.ts::x > y", ["seconds", "setup"]].tolist() == [2, 4]


def test_cypress_suites_belong_to_the_root_suite_before_them(read):
    spec = """<testsuite name="Root Suite" file="{}.cy.js" time="0"/>
        <testsuite name="pay" time="1">
        <testcase classname="ok" name="pay ok" time="1"/></testsuite>"""
    rows = read(f"<testsuites>{spec.format('a')}{spec.format('b')}</testsuites>")
    assert list(rows.index) == ["a.cy.js::pay ok", "b.cy.js::pay ok"]


def test_rspec_examples_are_named_by_file_and_description(read):
    rows = read("""<testsuite name="rspec" time="9"><testcase classname="spec.a_spec"
        name="Cart is empty" file="./spec/a_spec.rb" time="1"/></testsuite>""")
    assert list(rows.index) == ["./spec/a_spec.rb::Cart is empty"]
    assert rows["setup"].isna().all()


@pytest.mark.parametrize(("time", "seconds"), [("1,234.5", 1234.5), ("1,234", 1.234), ("2", 2)])
def test_times_in_the_writers_locale(read, time, seconds):
    rows = read(f"""<testsuites xmlns="urn:x"><testsuite><testsuite>
        <testcase classname="a.B" name="c" time="{time}">
        <system-out>\x1b[31m</system-out></testcase>
        </testsuite></testsuite></testsuites>""")
    assert rows["seconds"].to_dict() == {"a.B::c": seconds}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('<testsuite><testcase name="a" time="1"/>', "cut short"),
        ("", "empty"),
        ('<testsuite><testcase name="a"/></testsuite>', "no times"),
        ('<testsuite><testcase name="a" time="soon"/></testsuite>', "'a'.*not a duration"),
        ("<coverage/>", "Give JUnit XML"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "entities"),
        ("<testsuite>" * 99 + "</testsuite>" * 99, "levels of nesting"),
    ],
)
def test_a_bad_report_is_refused_by_name(read, text, message):
    with pytest.raises(InputError, match=rf"bad\.xml: .*{message}"):
        read(text, "bad.xml")
