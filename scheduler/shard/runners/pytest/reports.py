"""pytest's JUnit XML, which gives a dotted class name in place of a path."""

import re
from xml.etree.ElementTree import Element

from scheduler.shard.model.paths import plain_path
from scheduler.shard.runners.common.junit import Dialect


def junit_dialect(root: Element, suite: Element, case: Element) -> Dialect | None:
    is_pytest = root.get("name") == "pytest tests" or suite.get("name") == "pytest"
    # The count leaves out the attempts that were retried, but not the repeats of `--dist each`.
    has_retries = suite.get("tests") != str(len(suite.findall("testcase")))
    return Dialect(_junit_id, repeats_are_retries=has_retries) if is_pytest else None


def _junit_id(case: Element, suite: Element, file: str) -> str:
    """The best guess at the node id: `a.b.C` may be `a/b.py::C`, or `a.b/C.py`."""
    classname = case.get("classname", "")
    if not classname:  # A module that could not be collected.
        return ""
    # `file` is where the test is defined, which may be the module of a base class.
    module = plain_path(file).removesuffix(".py").replace("/", ".")
    if not f"{classname}.".startswith(f"{module}."):
        module = re.sub(r"(\.[A-Z]\w*)+$", "", classname)
        file = f"{module.replace('.', '/')}.py"
    classes = classname.removeprefix(module).split(".")[1:]
    return "::".join([plain_path(file), *classes, case.get("name", "")])
