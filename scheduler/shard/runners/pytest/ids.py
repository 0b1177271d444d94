"""pytest's node ids, such as `tests/test_cart.py::TestPay::test_card[visa]`."""

import re
from collections import defaultdict
from itertools import accumulate, takewhile

from scheduler.errors import InputError
from scheduler.shard.model.paths import LONGEST_PATH, plain_path
from scheduler.shard.runners.common.ids import ByFile, IdSyntax, ParsedId, ParsedIds, Selects

XDIST_GROUP = re.compile(r"@[^\]@]*$")
# As in "18 tests collected in 0.01s" or "3/9 tests collected (6 deselected), 1 error in 0.2s".
SUMMARY = re.compile(r"(=+ )?(no|\d+(/\d+)?) tests? collected\b.* in \d.*")


def _clean_list(lines: list[str]) -> list[str]:
    summary = next(filter(None, reversed(lines)), "")
    if not SUMMARY.fullmatch(summary):
        return lines
    if "error" in summary:
        raise InputError(f"pytest could not list every test ({summary}). Fix that first.")
    ids = list(takewhile(bool, lines))
    if not all("::" in id for id in ids):
        raise InputError("These are not pytest's ids. Use --collect-only --verbosity=-1.")
    return ids


def _match_dotted(reported: ParsedIds, listed: ByFile) -> dict[str, list[str]]:
    """pytest's JUnit writes dots for both `/` and `::`, so the ids are compared in that form."""
    if _is_prefixed(reported, listed):
        reported = [(test, _unprefixed(parsed)) for test, parsed in reported]
    dotted = {test: _dotted(parsed) for test, parsed in reported}
    starts = {
        start
        for name in dotted.values()
        for start in accumulate(name[:LONGEST_PATH].split("."), "{}.{}".format)
    }
    index = defaultdict(list)
    for file, tests in listed.items():
        if _dotted(ParsedId(file)) in starts:
            for test, parsed in tests:
                index[_dotted(parsed), parsed.project].append(test)
    found = {}
    for test, parsed in reported:
        names = (dotted[test], XDIST_GROUP.sub("", dotted[test]), _dotted(ParsedId(parsed.file)))
        if name := next((name for name in names if (name, parsed.project) in index), None):
            found[test] = index[name, parsed.project]
    return found


def _is_prefixed(reported: ParsedIds, listed: ByFile) -> bool:
    """`--junit-prefix`, common with tox, looks like a first folder that no listed test has."""
    files = {parsed.file for _, parsed in reported}
    tops = [{_dotted(ParsedId(f)).partition(".")[0] for f in side} for side in (files, listed)]
    return all(file.endswith(".py") for file in files) and tops[0].isdisjoint(tops[1])


def _unprefixed(parsed: ParsedId) -> ParsedId:
    return parsed._replace(file=parsed.file.partition("/")[2] or parsed.file)


def _dotted(parsed: ParsedId) -> str:
    module = plain_path(parsed.file).removesuffix(".py").replace("/", ".")
    scope, bracket, parameters = parsed.name.partition("[")
    return f"{module}.{scope.replace('::', '.')}{bracket}{parameters}" if parsed.name else module


SYNTAX = IdSyntax(Selects.TESTS, match=_match_dotted, clean_list=_clean_list)
