"""Finds which ids mean the same test, although tools write them differently."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from scheduler.shard.model.paths import EXTENSION, is_absolute, match_files, plain_path
from scheduler.shard.model.suite import file_of
from scheduler.shard.runners.common.ids import ByFile, Matches, ParsedId, ParsedIds, id_syntaxes

BREAK = re.compile(r"\r\n|[\t\n\r]")
NESTED_CLASS = re.compile(r"(?<=\w)\$\w+$")
PARSERS = [syntax.parse for syntax in id_syntaxes() if syntax.parse]


def parse_id(test: str) -> ParsedId:
    for parse in PARSERS:
        if parsed := parse(test):
            file, name, project = parsed
            break
    else:
        (file, _, name), project = test.partition("::"), ""
    # Tables lose the spaces around a name, and XML turns its line breaks into spaces.
    return ParsedId(file, (name if name.isprintable() else BREAK.sub(" ", name)).strip(), project)


def in_file(test: str, file: str) -> str:
    """The full id of a test whose file is given in a separate column."""
    return test if plain_path(parse_id(test).file) == plain_path(file) else f"{file}::{test}"


def outer_class(file: str) -> str:
    """`a.Outer` for the JVM's `a.Outer$Inner$Deeper`. Any other name stays as it is."""
    return min(_enclosing_classes(file), key=len, default=file) if "$" in file else file


def inner_class(test: str) -> str:
    """`$Inner` for `a.Outer$Inner::test`, and "" for a test that is in no nested class."""
    file = file_of(test)
    return file.removeprefix(outer_class(file))


def match(reported: Iterable[str], listed: Sequence[str]) -> Matches:
    """For each reported id, the listed tests that it refers to. Ids with no match are left out.

    An id refers to the same test in another spelling, or to the listed file that holds the test. If
    the report names a whole file, the id refers to every listed test in that file. A test of a
    nested class that is not listed refers to the listed class around it.
    """
    listed_ids = set(listed)
    reported = list(dict.fromkeys(reported))
    found = {test: [test] for test in reported if test in listed_ids}
    if len(found) == len(reported):
        return found
    listed_by_file = _by_file(listed)
    reported_by_file = _by_file(test for test in reported if test not in found)
    matched = [file for file, ids in listed_by_file.items() if any(id in found for id, _ in ids)]
    for file, same in match_files({*reported_by_file, *matched}, listed_by_file).items():
        if file in reported_by_file:
            found |= _match_names(reported_by_file[file], listed_by_file[same])
    for match_more in filter(None, (syntax.match for syntax in id_syntaxes())):
        rest = [pair for ids in reported_by_file.values() for pair in ids if pair[0] not in found]
        found |= match_more(rest, listed_by_file)
    return dict(_match_nested(reported_by_file, listed_ids)) | found


def distinct(tests: Iterable[str]) -> list[str]:
    """One id for each test, sorted. A whole file is left out if tests inside it are given too."""
    files = _by_file(tests)
    relative = {file for file in files if not is_absolute(file)}
    same = match_files(files.keys() - relative, relative)
    # `/users` and `users` may be two titles, so a path must have an extension or start with `./`.
    paths = {file for file in files if EXTENSION.search(file) or file.startswith("./")}
    path = {file: plain_path(same.get(file, file)) if file in paths else file for file in files}
    detailed = {path[file] for file in paths if any(parsed.name for _, parsed in files[file])}
    spellings: dict[str, str] = {}
    for file in sorted(files, key=lambda file: (len(file), file)):
        for test, parsed in files[file]:
            if parsed.name or path[file] not in detailed:
                spellings.setdefault(test.replace(file, path[file], 1), test)
    return sorted(spellings.values())


def _by_file(tests: Iterable[str]) -> ByFile:
    files = defaultdict(list)
    for test in tests:
        parsed = parse_id(test)
        files[parsed.file].append((test, parsed))
    return dict(files)


def _enclosing_classes(file: str) -> Iterator[str]:
    while nested := NESTED_CLASS.search(file):
        yield (file := file[: nested.start()])


def _match_nested(reported: ByFile, listed: set[str]) -> Iterator[tuple[str, list[str]]]:
    """Running a class also runs the classes that are nested in it."""
    for file, tests in reported.items():
        if outer := next(filter(listed.__contains__, _enclosing_classes(file)), None):
            yield from ((test, [outer]) for test, _ in tests)


def _match_names(reported: ParsedIds, listed: ParsedIds) -> Iterator[tuple[str, list[str]]]:
    """Matches within one file. An id with no name or no project matches every name or project."""
    exact, within = defaultdict(list), defaultdict(list)
    for test, (_, name, project) in listed:
        exact[name, project].append(test)
        for key in {("", ""), ("", project), (name, "")} if project else [("", "")]:
            within[key].append(test)
    for test, (_, name, project) in reported:
        if tests := (
            exact.get((name, project))
            or within.get((name, project))
            or exact.get((name, ""))
            or exact.get(("", project))
            or exact.get(("", ""))
        ):
            yield test, tests
