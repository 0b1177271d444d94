"""Loads the hook into pytest, also when tox or nox stands in between."""

import os
import shlex
from pathlib import Path

from scheduler.shard.runners.common.command import Command, program_name

HOOKS = Path(__file__).with_name("hooks")


def with_hook(command: Command, *options: str) -> Command:
    """The command with the hook loaded, and with these options for pytest."""
    options = ("-p", "evenly_pytest", *options)
    programs = set(map(program_name, command.words)) if command.scripted else set()
    command = command.appending_to("PYTHONPATH", str(HOOKS), os.pathsep)
    if "tox" in programs:
        command = command.appending_to("PYTHONPATH", str(_tox_plugin(command.scratch)), os.pathsep)
    if programs.isdisjoint({"tox", "nox"}) or "--" in command.launcher:
        return command.plus(*options)
    # Arguments would replace the defaults in `{posargs:tests}`, or might not be passed on at all.
    added = shlex.join(options)
    return command.appending_to("PYTEST_ADDOPTS", added, " ").plus(EVENLY_ADDOPTS=added)


def _tox_plugin(scratch: Path) -> Path:
    """tox finds plugins only in installed packages, so this folder has the metadata of one."""
    metadata = scratch / "plugins" / "evenly_tox-1.dist-info"
    metadata.mkdir(parents=True, exist_ok=True)
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: evenly-tox\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[tox]\nevenly = evenly_tox\n")
    return metadata.parent
