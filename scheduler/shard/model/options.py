"""The options of planning: how a machine runs its share, and which rules a plan must keep."""

from dataclasses import dataclass
from typing import Literal, get_args

from scheduler.errors import Faults
from scheduler.inputs import limits
from scheduler.shard.model.suite_names import check_name
from scheduler.shard.runners.registry import check_runner

Split = Literal["auto", "never"]
DAY = 86_400
REORDERABLE = ("pytest", "jest", "vitest")
"""By default, the workers of these runners take the tests in the order of the plan."""


@dataclass(frozen=True)
class Model:
    """The fields have the same names as the options of the commands."""

    runner: str | None = None
    """The runner's name. For a list of ids, it decides whether tests or whole files are placed."""
    workers: int | None = None
    """How many tests or files a machine runs at once. If None, the runner's number, or else 1."""
    setup: float | None = None
    """A file's set-up in seconds, paid by each worker that runs it. If None, from the reports."""
    split: Split = "auto"
    together: tuple[str, ...] = ()
    """Patterns of ids. The tests that match one pattern run on the same machine."""
    risk: float | None = None
    """The quantile of the makespan to minimise. If None, the makespan at the estimated times."""
    seed: int = 0
    suite: str | None = None
    """The suite's name. If None, the path of its folder in the repository."""

    def __post_init__(self) -> None:
        patterns = [self.together] if isinstance(self.together, str) else self.together
        object.__setattr__(self, "together", tuple(patterns))
        with Faults() as faults:
            with faults.at():
                check_runner(self.runner)
            if self.workers is not None and self.workers < 1:
                faults.add(f"A machine needs at least 1 worker, not {self.workers}.")
            if self.setup is not None and not 0 <= self.setup <= DAY:
                faults.add(f"Set-up takes from 0 seconds to a day, not {self.setup:g} seconds.")
            if self.split not in get_args(Split):
                faults.add(f"Split is 'auto' or 'never', not {self.split!r}.")
            if "" in self.together:
                faults.add("An empty --together pattern would put every test on one machine.")
            if self.risk is not None and not 0 < self.risk < 1:
                faults.add(f"Risk is a quantile between 0 and 1, such as 0.9, not {self.risk}.")
            if not 0 <= self.seed < 2**63:
                faults.add(f"The seed is a whole number from 0 to {2**63 - 1}, not {self.seed}.")
            check_name(self.suite)
            limits.WORKERS.check(self.workers or 1)
