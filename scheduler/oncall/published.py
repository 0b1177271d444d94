"""Guards schedules that may have been published, and edited since."""

import warnings
from pathlib import Path

from scheduler.errors import InputError, InputWarning, Place
from scheduler.files import read_bytes

from .model import Schedule, Team
from .read.schedule import read_schedule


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
