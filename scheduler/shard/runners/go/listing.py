"""Lists the packages with `go list`, and their tests from the source. Nothing is compiled."""

from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scheduler.shard.runners.common.process import LONGEST_LINE
from scheduler.shard.runners.go.filters import name_filter
from scheduler.shard.runners.go.invocation import Invocation
from scheduler.shard.runners.go.source import functions

FIELDS = "ImportPath,Dir,TestGoFiles,XTestGoFiles"
CHOOSE_FILES = ("C", "tags", "race", "msan", "asan", "compiler", "mod", "modfile", "overlay")
"""The flags that change which packages and files there are."""
NEED_WHOLE_PACKAGES = ("bench", "fuzz", "list", "c", "overlay")
"""With these flags, a package does other work than the tests that its files show."""


class Package(NamedTuple):
    tests: Sequence[str] = ()
    """The tests that the command would run. Without any, the package is placed as a whole."""
    declared: Set[str] = frozenset()
    """The names of those tests, and of all other functions that look like tests."""


def list_packages(invocation: Invocation) -> dict[str, Package]:
    is_wanted = _name_filter(invocation)
    flags = invocation.arguments.flags.only(*CHOOSE_FILES).words
    # With -e, a broken package is listed too, so that `go test` reports it as it usually does.
    found = invocation.ask("list", *flags, "-e", "-find", f"-json={FIELDS}", *invocation.patterns)
    if is_wanted:
        with suppress(OSError):  # Go may be running in a container, with files of its own.
            return {each["ImportPath"]: _read(each, is_wanted) for each in found}
    return {each["ImportPath"]: Package() for each in found}


def _name_filter(invocation: Invocation) -> Callable[[str], bool] | None:
    flags = invocation.flags
    # After -args, a filter would replace the one that selects the share.
    has_own_filter = any(
        word.lstrip("-").startswith(("test.run", "test.skip", "test.bench"))
        for word in invocation.arguments.passed_on
    )
    if has_own_filter or any(map(flags.value, NEED_WHOLE_PACKAGES)):
        return None
    return name_filter(flags.value("run"), flags.value("skip"))


def _read(package: Any, is_wanted: Callable[[str], bool]) -> Package:
    files = [*package.get("TestGoFiles", ()), *package.get("XTestGoFiles", ())]
    sources = (Path(package["Dir"], file).read_text("utf-8", "replace") for file in files)
    found = [function for source in sources for function in functions(source)]
    # A package and its external `_test` package may each have a test of the same name.
    tests = list(dict.fromkeys(name for name, runs in found if runs and is_wanted(name)))
    can_be_named = len("|".join(tests).encode()) < LONGEST_LINE
    return Package(tests if can_be_named else (), {name for name, _ in found})
