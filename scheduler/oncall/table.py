"""The schedule file's table, which reads back exactly."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pandas as pd

from scheduler.oncall.model import Schedule

COLUMNS = ["start", "end", "rotation", "shift", "role", "person"]


def schedule_table(schedule: Schedule, wall_clock: ZoneInfo | None = None) -> pd.DataFrame:
    """A row for each duty, with ISO times in its rotation's zone.

    A workbook's cells hold no zone, so with `wall_clock` the times are naive ones in that zone,
    which a further column names.
    """
    rows = [
        (
            _cell(duty.start, duty.slot.zone, wall_clock),
            _cell(duty.end, duty.slot.zone, wall_clock),
            duty.slot.rotation,
            duty.slot.shift,
            duty.slot.role,
            duty.person or "",
        )
        for duty in sorted(schedule.duties, key=lambda duty: duty.start)
    ]
    table = pd.DataFrame(rows, columns=COLUMNS)
    return table.assign(timezone=wall_clock.key) if wall_clock else table


def _cell(moment: datetime, zone: ZoneInfo, wall_clock: ZoneInfo | None) -> datetime | str:
    local = moment.astimezone(wall_clock or zone)
    # The second pass through autumn's repeated hour is told from the first only by its offset.
    return local.replace(tzinfo=None) if wall_clock and not local.fold else local.isoformat()
