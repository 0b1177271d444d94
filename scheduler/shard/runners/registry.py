"""The list of runners. A module of a runner's package is loaded only when it is needed.

adapter.py   an `Adapter`    lists the tests of a command, and selects some of them
ids.py       SYNTAX          optional: for ids that are more than a path or `FILE::NAME`
reports.py   JSON_REPORT     optional: reads the runner's JSON report
             junit_dialect   optional: for JUnit XML that the default dialect would misread
             LINE_REPORT     optional: reads a report that has a JSON object on each line
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from scheduler.errors import InputError, did_you_mean

RUNNERS = {
    "pytest": "Pytest",
    "playwright": "Playwright",
    "jest": "Jest",
    "vitest": "Vitest",
    "cypress": "Cypress",
    "rspec": "RSpec",
    "go": "Go",
}
"""Each runner's name, which is also the name of its package, and the class of its adapter."""
ALIASES = {"py.test": "pytest", "gotestsum": "go"}
SUBCOMMANDS = {"go": ("test", "tool", "run", "-C")}
"""A program whose name is also a common name for a folder counts only before one of these words."""
OTHER = "other"
"""The package for any other command. It is chosen by a placeholder for the ids, not by name."""


def check_runner(name: str | None) -> None:
    if name is not None and name not in RUNNERS:
        hint = did_you_mean(name, RUNNERS)
        raise InputError(f"The runner {name!r} is not one of {', '.join(RUNNERS)}.{hint}")


def takes_live_work(name: str | None) -> bool:
    """Whether one start of the runner can take many batches. With no name, that is assumed."""
    return name is None or bool(load(name, "adapter", RUNNERS[name]).live)


@cache
def load_all(module: str, name: str) -> list[Any]:
    return [found for runner in (*RUNNERS, OTHER) if (found := load(runner, module, name))]


def load(runner: str, module: str, name: str) -> Any:
    path = f"{__package__}.{runner}.{module}"
    return getattr(import_module(path), name, None) if find_spec(path) else None
