"""Cuts a batch into few commands. One `-skip` applies to all the packages of a command.

The share is selected by skipping the other tests, and not with `-run`. That leaves the user's
`-run` as it is, and a test that the listing overlooked would run too often instead of never.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from scheduler.shard.runners.common.process import LONGEST_LINE
from scheduler.shard.runners.go.listing import Package


@dataclass
class Selection:
    packages: list[str] = field(default_factory=list)
    wanted: set[str] = field(default_factory=set)
    skipped: set[str] = field(default_factory=set)
    size: int = 0

    def can_join(self, other: "Selection") -> bool:
        """It cannot if a name is wanted in one package and skipped in another."""
        clashes = self.wanted & other.skipped or self.skipped & other.wanted
        return not clashes and self.size + other.size <= LONGEST_LINE

    def join(self, other: "Selection") -> None:
        self.packages += other.packages
        self.wanted |= other.wanted
        self.skipped |= other.skipped
        self.size += other.size

    def skip_flag(self, users: str) -> list[str]:
        """The user's pattern comes last: Go obeys only the first alternative that matches."""
        pattern = f"^({'|'.join(sorted(self.skipped))})$" + (f"|{users}" if users else "")
        return [f"-skip={pattern}"] if self.skipped else []


def selections(tests: Iterable[str], packages: Mapping[str, Package]) -> list[Selection]:
    """The packages keep the order of the batch, which is the order in which Go starts them."""
    given: dict[str, set[str]] = {}
    for id in tests:
        path, _, name = id.partition("::")
        given.setdefault(path, set()).add(name)
    found: list[Selection] = []
    for path, names in given.items():
        skipped = set(packages[path].tests) - names
        size = len(" ".join([path, *skipped, ""]).encode())
        alone = Selection([path], set(packages[path].declared) - skipped, skipped, size)
        if joined := next((each for each in found if each.can_join(alone)), None):
            joined.join(alone)
        else:
            found.append(alone)
    return found
