"""Which ids mean the same test."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from scheduler.shard.ids.parts import Parts, parse
from scheduler.shard.ids.paths import EXTENSION, LONGEST_PATH, is_absolute, match_files, plain_path

XDIST_GROUP = re.compile(r"@[^\]@]*$")

Matches = dict[str, list[str]]
ByFile = Mapping[str, list[tuple[str, Parts]]]


def match(reported: Iterable[str], listed: Sequence[str]) -> Matches:
    """For each reported id, the listed tests that it speaks of. Ids that match none are left out.

    That is the same test however spelt; or the listed file that holds it; or, where the report
    names a whole file, each listed test in that file.
    """
    alike = set(listed)
    reported = list(dict.fromkeys(reported))
    found = {test: [test] for test in reported if test in alike}
    if len(found) == len(reported):
        return found
    ours, theirs = _by_file(listed), _by_file(test for test in reported if test not in found)
    agreed = [file for file, tests in ours.items() if any(test in found for test, _ in tests)]
    for file, same in match_files({*theirs, *agreed}, ours).items():
        if file in theirs:
            found |= _match_names(theirs[file], ours[same])
    rest = [
        (test, parts) for tests in theirs.values() for test, parts in tests if test not in found
    ]
    return found | _match_dotted(rest, ours)


def distinct(tests: Iterable[str]) -> list[str]:
    """One id for each test, sorted. A whole file gives way to the tests in it."""
    files = _by_file(tests)
    relative = {file for file in files if not is_absolute(file)}
    same = match_files(files.keys() - relative, relative)
    # `/users` and `users` are two titles. It takes more to show that an id holds a path.
    paths = {file for file in files if EXTENSION.search(file) or file.startswith("./")}
    path = {file: plain_path(same.get(file, file)) if file in paths else file for file in files}
    detailed = {path[file] for file in paths if any(parts.name for _, parts in files[file])}
    spellings: dict[str, str] = {}
    for file in sorted(files, key=lambda file: (len(file), file)):
        for test, parts in files[file]:
            if parts.name or path[file] not in detailed:
                spellings.setdefault(test.replace(file, path[file], 1), test)
    return sorted(spellings.values())


def _by_file(tests: Iterable[str]) -> ByFile:
    files = defaultdict(list)
    for test in tests:
        parts = parse(test)
        files[parts.file].append((test, parts))
    return dict(files)


def _match_names(
    reported: list[tuple[str, Parts]], listed: list[tuple[str, Parts]]
) -> Iterator[tuple[str, list[str]]]:
    """Within one file. Where either side leaves out the name or the project, it means them all."""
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


def _match_dotted(reported: list[tuple[str, Parts]], listed: ByFile) -> Matches:
    """pytest's JUnit writes dots for both `/` and `::`, so some ids only compare that way."""
    if _is_prefixed(reported, listed):
        reported = [(test, _unprefixed(parts)) for test, parts in reported]
    dotted = {test: _dotted(parts) for test, parts in reported}
    starts = {
        start
        for name in dotted.values()
        for start in accumulate(name[:LONGEST_PATH].split("."), "{}.{}".format)
    }
    index = defaultdict(list)
    for file, tests in listed.items():
        if _dotted(Parts(file)) in starts:
            for test, parts in tests:
                index[_dotted(parts), parts.project].append(test)
    found = {}
    for test, parts in reported:
        names = (dotted[test], XDIST_GROUP.sub("", dotted[test]), _dotted(Parts(parts.file)))
        if name := next((name for name in names if (name, parts.project) in index), None):
            found[test] = index[name, parts.project]
    return found


def _is_prefixed(reported: list[tuple[str, Parts]], listed: ByFile) -> bool:
    """`--junit-prefix`, which tox users give, reads as a first folder that no listed test has."""
    files = {parts.file for _, parts in reported}
    tops = [{_dotted(Parts(file)).partition(".")[0] for file in side} for side in (files, listed)]
    return all(file.endswith(".py") for file in files) and tops[0].isdisjoint(tops[1])


def _unprefixed(parts: Parts) -> Parts:
    return parts._replace(file=parts.file.partition("/")[2] or parts.file)


def _dotted(parts: Parts) -> str:
    module = plain_path(parts.file).removesuffix(".py").replace("/", ".")
    scope, bracket, parameters = parts.name.partition("[")
    return f"{module}.{scope.replace('::', '.')}{bracket}{parameters}" if parts.name else module
