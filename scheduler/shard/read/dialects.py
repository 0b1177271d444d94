"""How each writer of JUnit XML says which test a case is."""

import re
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from scheduler.errors import warn
from scheduler.shard.ids import plain_path
from scheduler.shard.suite import playwright_id

SOURCE_FILE = re.compile(r"\.([cm]?[jt]sx?|py|rb|php|feature|vue|svelte|coffee)$")


class Dialect(NamedTuple):
    test_id: Callable[[Element, Element, str], str]
    """Takes a case, its suite and any `file` attribute. Gives "" for what is not a test."""
    shows_setup: bool
    """Whether a suite's time beyond its cases' belongs to their file."""


def dialect_of(root: Element) -> Dialect:
    suite = next(root.iter("testsuite"), root)
    case = next(suite.iter("testcase"), suite)
    if root.get("name") == "pytest tests" or suite.get("name") == "pytest":
        return Dialect(_pytest, shows_setup=False)
    if "id" in root.attrib and "hostname" in suite.attrib and _is_file(case.get("classname", "")):
        return Dialect(_playwright, shows_setup=False)
    if root.get("name") == "jest tests" and not _file(case, suite, case.get("file", "")):
        warn(
            "A Jest report names no files, so its tests cannot be matched to them. "
            "Set JEST_JUNIT_ADD_FILE_ATTRIBUTE=true for Jest."
        )
    return Dialect(_any_other, shows_setup=suite.get("name") not in ("rspec", "Mocha Tests"))


def _pytest(case: Element, suite: Element, file: str) -> str:
    """The node id as far as it can be told: `a.b.C` may be `a/b.py::C`, or `a.b/C.py`."""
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


def _playwright(case: Element, suite: Element, file: str) -> str:
    project = suite.get("hostname", "")
    title = case.get("name", "").removeprefix(f"[{project}] ")
    return playwright_id(case.get("classname", ""), project, [title])


def _any_other(case: Element, suite: Element, file: str) -> str:
    name, classname = case.get("name", "").strip(), case.get("classname", "").strip()
    if file := _file(case, suite, file):
        return f"{file}::{_full_name(name, classname, file)}"
    group = suite.get("name", "") if classname in ("", name) else classname
    # Jest's suite is called "undefined" when its first test is in no describe block.
    return name if group in ("", "undefined") else f"{group}::{name}"


def _file(case: Element, suite: Element, file: str) -> str:
    return file or next(filter(_is_file, (case.get("classname", ""), suite.get("name", ""))), "")


def _is_file(name: str) -> bool:
    return bool(SOURCE_FILE.search(name))


def _full_name(name: str, classname: str, file: str) -> str:
    """The class name counts only where it says more than the name and the file do."""
    if classname in name or classname == file:
        return name
    if classname.replace("\\", ".") in plain_path(file).replace("/", "."):
        return name
    return classname if name in classname else f"{classname} {name}"
