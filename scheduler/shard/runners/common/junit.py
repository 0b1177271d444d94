"""How to get a test's id from a case in JUnit XML, when no runner's dialect says otherwise."""

import re
from collections.abc import Callable
from typing import NamedTuple
from xml.etree.ElementTree import Element

from scheduler.shard.model.observation import Observation
from scheduler.shard.model.paths import plain_path
from scheduler.shard.runners.registry import load_all

SOURCE_FILE = re.compile(r"\.([cm]?[jt]sx?|py|rb|php|feature|vue|svelte|coffee)$")


def default_test_id(case: Element, suite: Element, file: str) -> str:
    name, classname = case.get("name", "").strip(), case.get("classname", "").strip()
    if file := file_of_case(case, suite, file):
        return f"{file}::{_full_name(name, classname, file)}"
    group = suite.get("name", "") if classname in ("", name) else classname
    # Jest's suite is called "undefined" when its first test is in no describe block.
    return name if group in ("", "undefined") else f"{group}::{name}"


class Dialect(NamedTuple):
    """How one writer of JUnit XML names its tests and counts their time."""

    test_id: Callable[[Element, Element, str], str] = default_test_id
    """Takes a case, its suite and its `file` attribute. Returns "" if the case is not a test."""
    shows_setup: bool = False
    """Whether the time of a suite, less the time of its cases, is the set-up of their file."""
    repeats_are_retries: bool = False
    """Whether a suite has a case for each attempt. Most runners let two tests share a name."""
    read: Callable[[Element], list[Observation]] | None = None
    """Reads the whole report from its root, if its cases cannot be read one by one."""


def file_of_case(case: Element, suite: Element, file: str) -> str:
    names = case.get("classname", ""), suite.get("name", "")
    return file or next(filter(is_source_file, names), "")


def is_source_file(name: str) -> bool:
    return bool(SOURCE_FILE.search(name))


def _full_name(name: str, classname: str, file: str) -> str:
    """Adds the class name only if it says something that the name and the file do not."""
    if classname in name or classname == file:
        return name
    if classname.replace("\\", ".") in plain_path(file).replace("/", "."):
        return name
    return classname if name in classname else f"{classname} {name}"


def junit_dialects() -> list[Callable[[Element, Element, Element], Dialect | None]]:
    """Each takes a report's root, first suite and first case. It returns None if not its own."""
    return load_all("reports", "junit_dialect")
