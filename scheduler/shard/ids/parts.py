"""The parts of a test's id.

tests/test_cart.py::TestPay::test_card        a file, then a name
cart.spec.js::[chromium] › checkout › pays    a file, a Playwright project, then titles
[chromium] › cart.spec.js:8:2 › checkout      the same, as `playwright test --list` prints it
spec/cart_spec.rb[1:5]                        a file, then an RSpec position
tests/cart.test.js                            a whole file
"""

import re
from typing import NamedTuple

from scheduler.shard.ids.paths import plain_path
from scheduler.shard.suite import TITLE_SEPARATOR

PROJECT = re.compile(rf"\[(.*?)\]{TITLE_SEPARATOR}")
BREAK = re.compile(r"\r\n|[\t\n\r]")
LINE_AND_COLUMN = re.compile(r":\d{1,9}:\d{1,9}$")
RSPEC_POSITION = re.compile(r"(?<=\.rb)(\[[\d:,]+\]|:\d+)$")


class Parts(NamedTuple):
    """An id with no name stands for its whole file."""

    file: str
    name: str = ""
    project: str = ""


def parse(test: str) -> Parts:
    file, _, name = test.partition("::")
    project = ""
    if TITLE_SEPARATOR in file:
        project, rest = _split_project(test)
        file, _, name = rest.partition(TITLE_SEPARATOR)
        file = LINE_AND_COLUMN.sub("", file)
    elif name.startswith("["):
        project, name = _split_project(name)
    elif not name and ".rb" in file and (position := RSPEC_POSITION.search(file)):
        file, name = file[: position.start()], position[0]
    # Tables lose a name's outer spaces, and XML turns its line breaks into spaces.
    return Parts(file, BREAK.sub(" ", name).strip(), project)


def in_file(test: str, file: str) -> str:
    """The full id of a test whose file is given apart from it."""
    return test if plain_path(parse(test).file) == plain_path(file) else f"{file}::{test}"


def _split_project(text: str) -> tuple[str, str]:
    found = PROJECT.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)
