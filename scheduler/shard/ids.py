"""Test ids: their parts, and which spellings mean the same test.

tests/test_cart.py::TestPay::test_card        a file, then a name
cart.spec.js::[chromium] › checkout › pays    a file, a Playwright project, then titles
[chromium] › cart.spec.js:8:2 › checkout      the same, as `playwright test --list` prints it
spec/cart_spec.rb[1:5]                        a file, then an RSpec position
tests/cart.test.js                            a whole file
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from scheduler.shard.suite import TITLE_SEPARATOR

_PROJECT = re.compile(rf"\[(.*?)\]{TITLE_SEPARATOR}")
_LINE_AND_COLUMN = re.compile(r":\d+:\d+$")
_RSPEC_POSITION = re.compile(r"(.+\.rb)(\[[\d:,]+\]|:\d+)")
_ABSOLUTE = re.compile(r"([A-Za-z]:)?[/\\]")
_EXTENSION = re.compile(r"\.\w+$")
_XDIST_GROUP = re.compile(r"@[^\]@]*$")


class Parts(NamedTuple):
    file: str
    name: str = ""
    project: str = ""


def parse(test: str) -> Parts:
    """The parts of an id. An id with no name stands for its whole file."""
    file, _, name = test.partition("::")
    if TITLE_SEPARATOR in file:
        project, rest = _split_project(test)
        file, _, name = rest.partition(TITLE_SEPARATOR)
        file = _LINE_AND_COLUMN.sub("", file)
    elif not name and (position := _RSPEC_POSITION.fullmatch(file)):
        return Parts(*position.groups())
    else:
        project, name = _split_project(name)
    # Tables lose a name's outer spaces, and XML turns its line breaks into spaces.
    return Parts(file, " ".join(name.split()), project)


def _split_project(text: str) -> tuple[str, str]:
    found = _PROJECT.match(text)
    return (found[1], text[found.end() :]) if found else ("", text)


def plain_path(file: str) -> str:
    """One spelling for `./a/b.js`, `/a/b.js` and `a\\b.js`."""
    return file.replace("\\", "/").removeprefix("./").lstrip("/")


def in_file(test: str, file: str) -> str:
    """The full id of a test whose file is given apart from it."""
    return test if plain_path(parse(test).file) == plain_path(file) else f"{file}::{test}"


def distinct(tests: Iterable[str]) -> list[str]:
    """One id for each test, sorted. A whole file gives way to the tests in it."""
    parsed = {test: parse(test) for test in sorted(tests, reverse=True)}
    files = {parts.file for parts in parsed.values()}
    relative = {file for file in files if not _is_absolute(file)}
    same = match_files(files - relative, relative)
    path = {file: plain_path(same.get(file, file)) for file in files}
    detailed = {path[parts.file] for parts in parsed.values() if parts.name}
    spellings: dict[str, str] = {}
    for test, (file, name, _) in parsed.items():
        if name or path[file] not in detailed:
            spellings.setdefault(test.replace(file, path[file], 1), test)
    return sorted(spellings.values())


def _is_absolute(file: str) -> bool:
    return bool(_ABSOLUTE.match(file))


def match(reported: Iterable[str], listed: Sequence[str]) -> dict[str, list[str]]:
    """For each reported id, the listed tests that it speaks of. Ids that match none are left out.

    That is the same test however spelt; or the listed file that holds it; or, where the report
    names a whole file, each listed test in that file.
    """
    spelt_alike, reported = set(listed), set(reported)
    found = {test: [test] for test in reported & spelt_alike}
    if others := {test: parse(test) for test in reported - spelt_alike}:
        index = _Index(listed)
        files = match_files({parse(test).file for test in reported}, index.files)
        for test, parts in others.items():
            if tests := index.find(parts._replace(file=files.get(parts.file, parts.file))):
                found[test] = tests
    return found


def match_files(reported: Collection[str], listed: Collection[str]) -> dict[str, str]:
    """For each reported file, the listed file that it is, though their paths start elsewhere."""
    by_path = {plain_path(file): file for file in sorted(listed)}
    paths = {file: plain_path(file) for file in reported}
    found = {file: by_path[path] for file, path in paths.items() if path in by_path}
    # Relative paths that match as they stand show that the rest of them are other files.
    strays = {
        file: path
        for file, path in paths.items()
        if file not in found and (not found or _is_absolute(file))
    }
    shorter = _strip_roots(strays.values(), by_path)
    if not found and not shorter:
        shorter = {end: path for path, end in _strip_roots(by_path, set(paths.values())).items()}
    return found | {
        file: by_path[shorter[path]] for file, path in strays.items() if path in shorter
    }


def _strip_roots(paths: Iterable[str], ends: Collection[str]) -> dict[str, str]:
    """Each path that is one of `ends` under some root, and that end."""
    roots = {}
    for path in filter(_EXTENSION.search, sorted(paths)):
        if root := next((root for root in _folders(path) if path[len(root) :] in ends), None):
            roots[path] = root
    # With `repo/` known as a root, `repo/admin/cart.js` is not a spelling of `cart.js`.
    known = set(roots.values())
    return {
        path: path[len(root) :]
        for path, root in roots.items()
        if known.isdisjoint(_folders(root[:-1]))
    }


def _folders(path: str) -> Iterator[str]:
    return (path[: slash.end()] for slash in re.finditer("/", path))


class _Index:
    """Listed tests, under each key that a report may give for them."""

    def __init__(self, listed: Sequence[str]) -> None:
        self.exact: dict[Parts, list[str]] = defaultdict(list)
        self.within: dict[Parts, list[str]] = defaultdict(list)
        self.dotted: dict[str, list[str]] = defaultdict(list)
        for test in listed:
            file, name, project = parts = parse(test)
            self.exact[parts].append(test)
            self.within[Parts(file)].append(test)
            if project:
                self.within[Parts(file, "", project)].append(test)
                self.within[Parts(file, name)].append(test)
            else:
                self.dotted[_dotted(parts)].append(test)
        self.files = {parts.file for parts in self.exact}

    def find(self, parts: Parts) -> list[str] | None:
        file, name, project = parts
        return (
            self.exact.get(parts)
            or self.within.get(parts)
            or self.exact.get(Parts(file, name))
            or self.exact.get(Parts(file, "", project))
            or self.exact.get(Parts(file))
            or self.dotted.get(_dotted(parts))
            or self.dotted.get(_dotted(Parts(file, _XDIST_GROUP.sub("", name))))
            or self.dotted.get(_dotted(Parts(file)))
        )


def _dotted(parts: Parts) -> str:
    """pytest's JUnit writes dots for both `/` and `::`, so ids can only be compared that way."""
    module = plain_path(parts.file).removesuffix(".py").replace("/", ".")
    scope, bracket, parameters = parts.name.partition("[")
    return f"{module}.{scope.replace('::', '.')}{bracket}{parameters}" if parts.name else module
