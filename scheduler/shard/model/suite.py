"""The tests that exist now, and how their runner treats them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from scheduler.inputs import limits


class Test(NamedTuple):
    """The smallest thing that a plan places."""

    id: str
    file: str
    unit: str
    """Inside a machine, one worker takes all the tests of a unit and runs them in a row."""
    group: str
    """Tests of the same group run on the same machine. A test that is alone has its id here."""
    stage: int = 0
    """If the user orders the tests, one start of the runner never returns to an earlier stage."""


@dataclass(frozen=True)
class Suite:
    tests: tuple[Test, ...]
    """The tests in the order that workers take them, whatever the order of the listing."""
    listed: tuple[str, ...]
    """The ids of the same tests, in the order of the listing."""
    runner: str | None = None
    workers: int | None = None
    """How many units run at once, if the runner's command or settings give a number."""
    everywhere: tuple[str, ...] = ()
    """Set-up tests, which the runner repeats on each machine that needs them. No plan has them."""
    reorderable: bool = False
    """Whether the runner starts units in the order that it is given. It then ignores `tests`'."""
    default_setup: float = 0.0
    """The seconds that a file is taken to cost outside its tests, until a run has measured that."""
    root: Path | None = field(default=None, compare=False)
    """The project's folder, if a runner listed the tests. The suite is named after it."""
    details: Any = field(default=None, compare=False, repr=False)
    """Anything else from the listing that the runner's adapter needs to select tests."""

    def __post_init__(self) -> None:
        limits.TESTS.check(len(self.tests))

    @classmethod
    def of(
        cls, ids: Iterable[str], *, files: Mapping[str, str] | None = None, by_file: bool = False
    ) -> "Suite":
        """Builds a suite from ids, sorted and without repeats. `by_file` keeps files whole."""
        listed, files = tuple(dict.fromkeys(ids)), files or {}
        tests = []
        for file, id in sorted((files.get(id) or file_of(id), id) for id in listed):
            # The cells of a notebook depend on each other.
            group = file if by_file or file.endswith(".ipynb") else id
            tests.append(Test(id, file, group, group))
        return cls(tuple(tests), listed)

    def run_order(self) -> list[str]:
        """The ids by stage, by file (returning to one repeats its set-up), and then as listed."""
        files = {file: place for place, file in enumerate({t.file: None for t in self.tests})}
        places = {test.id: (test.stage, files[test.file]) for test in self.tests}
        return sorted(self.listed, key=places.__getitem__)


def file_of(id: str) -> str:
    return id.partition("::")[0]


def function_of(id: str) -> str:
    """The id without its parameters, which follow the name in brackets."""
    file, separator, name = id.partition("::")
    return f"{file}{separator}{name.partition('[')[0]}"
