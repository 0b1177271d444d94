import json
from math import nan
from xml.etree import ElementTree

import pytest

from scheduler import shard
from scheduler.errors import InputError, InputWarning
from scheduler.shard.runners.labels import Label, add_labels

XML = """<testsuites>
<testsuite time="3"><testcase file="/ci/shop/a--b.js" name="x" time="1"/></testsuite>
<testsuite time="3"><testcase file="/ci/shop/c.js" name="x" time="1"/></testsuite></testsuites>"""
TEST = {"title": "x", "status": "passed", "duration": 1000}
FILES = [
    {"name": f"/ci/shop/{name}", "startTime": 0, "endTime": 3000, "assertionResults": [TEST]}
    for name in ("a--b.js", "c.js")
]
JSON = json.dumps({"numTotalTests": 2, "testResults": FILES})


def labelled(path, text, label):
    path.write_text(text)
    add_labels([path], label)
    return path.read_text()


@pytest.mark.parametrize(("name", "text"), [("r.xml", XML), ("r.json", JSON)], ids=["XML", "JSON"])
def test_a_label_gives_the_machine_and_replaces_the_setups_that_it_has(tmp_path, name, text):
    text = labelled(tmp_path / name, text, Label("api", "2", 1.5, {"a--b.js": 7, "c.js": nan}))

    rows = shard.read_timings(tmp_path).observations[["suite", "machine", "startup", "setup"]]
    assert rows.to_numpy().tolist() == [["api", "2", 1.5, 7], ["api", "2", 1.5, 2]]
    if name == "r.json":
        assert next(iter(json.loads(text).items())) == ("evenlySuite", "api")
    else:
        assert ElementTree.fromstring(text).tag == "testsuites"
        assert text.endswith('\n<!-- evenlySuite: "api" -->\n')


def test_a_labels_paths_are_found_behind_pytests_dots(tmp_path):
    case = '<testcase classname="v1.2.test_a.TestB" name="test_c" time="1"/>'
    label = Label(".", "1", setups={"v1.2/test_a.py": 4})
    labelled(tmp_path / "r.xml", f'<testsuite name="pytest">{case}</testsuite>', label)
    assert shard.read_timings(tmp_path).observations["setup"].tolist() == [4]


def test_a_newer_label_gives_only_its_suite_and_a_damaged_one_is_named(tmp_path, read):
    text = labelled(tmp_path / "r.xml", XML, Label("api", "2"))
    with pytest.warns(InputWarning, match="newer format 2"):
        rows = read(text.replace('"format": 1', '"format": 2'))
    assert rows[["suite", "machine"]].to_numpy().tolist() == [["api", ""]] * 2
    with pytest.raises(InputError, match=r"report: The label .* is damaged"):
        read(text.replace('"setups": {}', '"setups": 3'))
