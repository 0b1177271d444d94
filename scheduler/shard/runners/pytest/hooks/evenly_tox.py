"""A plugin for tox, which would otherwise drop the variables that load the hook into pytest."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from tox.plugin import impl


@impl
def tox_before_run_commands(tox_env: Any) -> None:
    variables = tox_env.environment_variables
    added = {
        "PYTHONPATH": _joined(variables.get("PYTHONPATH"), str(Path(__file__).parent), os.pathsep)
    }
    if options := os.environ.get("EVENLY_ADDOPTS"):
        added["EVENLY_ADDOPTS"] = options
        added["PYTEST_ADDOPTS"] = _joined(variables.get("PYTEST_ADDOPTS"), options, " ")
    variables.update(added)


def _joined(own: str | None, added: str, separator: str) -> str:
    if own and added in own:
        return own
    return f"{own}{separator}{added}" if own else added
