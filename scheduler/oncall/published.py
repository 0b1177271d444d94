"""Guards schedules that may have been published, and edited since."""

import warnings
from itertools import count
from pathlib import Path

from scheduler.errors import InputError, InputWarning, Place
from scheduler.files import read_bytes
from scheduler.oncall.model import Schedule, Team
from scheduler.oncall.read.schedule import read_schedule


def check_replaceable(path: Path, content: bytes, team: Team, schedule: Schedule) -> None:
    """Refuses unless the file is missing, is empty, or holds this schedule and no other rows."""
    if not path.exists() or read_bytes(path) in (b"", content):
        return
    try:
        with warnings.catch_warnings(action="error", category=InputWarning):
            if read_schedule(path, team) == schedule:
                return
    except (InputError, InputWarning):
        pass
    raise InputError(
        "This file does not hold the new schedule, and may have been published or edited. "
        "Use 'evenly oncall repair' to change little, another name, or --force to replace it.",
        Place(path),
    )


def backups(path: Path) -> dict[Path, bytes]:
    """What to write before the file is replaced: its `.bak`, and the last one under a number."""
    latest = path.with_name(f"{path.name}.bak")
    if not latest.exists():
        return {latest: read_bytes(path)}
    numbered = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    free = next(name for name in numbered if not name.exists())
    return {free: read_bytes(latest), latest: read_bytes(path)}
