"""Reads the arguments of `go test` and of gotestsum as those programs do."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

GO_SWITCHES = """
    a artifacts asan benchmem buildvcs c cover failfast fullpath json linkshared modcacherw msan n
    race short trimpath v work x
"""
GO_VALUED = """
    C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler count covermode
    coverpkg coverprofile cpu cpuprofile debug-actiongraph debug-runtime-trace debug-trace exec fuzz
    fuzzminimizetime fuzztime gccgoflags gcflags installsuffix ldflags list memprofile
    memprofilerate mod modfile mutexprofile mutexprofilefraction o outputdir overlay p parallel pgo
    pkgdir run shuffle skip tags timeout toolexec trace vet
"""
GOTESTSUM_VALUED = """
    f format format-icons hide-summary jsonfile jsonfile-timing-events junitfile
    junitfile-project-name junitfile-testcase-classname junitfile-testsuite-name max-fails
    no-summary packages post-run-command rerun-fails-max-failures rerun-fails-report
"""


class Flag(NamedTuple):
    name: str
    value: str
    """For a switch that is given no value, this is "true"."""
    words: tuple[str, ...]


@dataclass(frozen=True)
class Flags:
    given: tuple[Flag, ...] = ()

    @property
    def words(self) -> list[str]:
        return [word for flag in self.given for word in flag.words]

    def values(self, name: str) -> list[str]:
        return [flag.value for flag in self.given if flag.name == name]

    def value(self, name: str) -> str:
        """The last value of a flag, or "" if it has none."""
        return "".join(self.values(name)[-1:])

    def is_on(self, name: str) -> bool:
        return self.value(name).lower() not in ("", "0", "f", "false")

    def only(self, *names: str) -> "Flags":
        return Flags(tuple(flag for flag in self.given if flag.name in names))

    def without(self, *names: str) -> "Flags":
        return Flags(tuple(flag for flag in self.given if flag.name not in names))

    def plus(self, *words: str) -> "Flags":
        """Each word is a whole flag, such as `-json` or `-skip=Slow`."""
        return Flags(self.given + tuple(_take([word], ()) for word in words))


@dataclass(frozen=True)
class Arguments:
    """The words after `go test`."""

    flags: Flags
    packages: tuple[str, ...]
    passed_on: tuple[str, ...]
    """The words for the tests' own binary: flags that Go does not know, and `-args`."""

    @property
    def words(self) -> list[str]:
        return [*self.flags.words, *self.packages, *self.passed_on]

    def plus(self, *words: str) -> "Arguments":
        return replace(self, flags=self.flags.plus(*words))


def parse_go(words: Iterable[str]) -> Arguments:
    """Follows `testFlags` in Go's cmd/go/internal/test. The packages are one run of words."""
    rest, valued = list(words), GO_VALUED.split()
    flags: list[Flag] = []
    packages: list[str] = []
    passed_on: list[str] = []
    awaits_value = False
    while rest and rest[0] not in ("--", "-args", "--args"):
        if _is_flag(rest[0]) and _name(rest[0]) in (*valued, *GO_SWITCHES.split()):
            flags.append(_take(rest, valued))
            awaits_value = False
        elif _is_flag(rest[0]) or awaits_value:
            awaits_value = _is_flag(rest[0]) and "=" not in rest[0]
            passed_on.append(rest.pop(0))
        elif packages or passed_on:
            break
        else:
            while rest and not _is_flag(rest[0]):
                packages.append(rest.pop(0))
    return Arguments(Flags(tuple(flags)), tuple(packages), (*passed_on, *rest))


def parse_gotestsum(words: Iterable[str]) -> tuple[Flags, list[str]]:
    """gotestsum's own flags, and the words that it passes to `go test`."""
    rest, flags = list(words), []
    while rest and _is_flag(rest[0]) and rest[0] != "--":
        flags.append(_take(rest, GOTESTSUM_VALUED.split()))
    return Flags(tuple(flags)), rest[1:] if rest[:1] == ["--"] else rest


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _name(word: str) -> str:
    return word.lstrip("-").partition("=")[0].removeprefix("test.")


def _take(words: list[str], valued: Sequence[str]) -> Flag:
    """Removes the first flag from the words."""
    word = words.pop(0)
    _, equals, value = word.partition("=")
    if not equals and _name(word) in valued and words:
        value = words.pop(0)
        return Flag(_name(word), value, (word, value))
    return Flag(_name(word), value if equals else "true", (word,))
