"""Earlier schedules: tables, or a pager's calendar. They may name people who have gone."""

from collections.abc import Sequence
from pathlib import Path

from scheduler.errors import Place, warn
from scheduler.oncall.model import Row, Schedule, Slot, Team
from scheduler.oncall.read.fitting import fit, warn_of
from scheduler.oncall.read.names import Names
from scheduler.oncall.read.rows import read_rows


def read_history(path: Path, team: Team, names: Names) -> list[Row]:
    rows = read_rows(path, team, names, team.start)
    past = _past(rows, team)
    if not past:
        warn(f"Nothing in this history lies before the start, {team.start}.", Place(path))
    for text, place in {row.person: row.place for row in reversed(past)}.items():
        if text and not names.get(text) and (hint := names.hint(text)):
            warn(f"{text!r} counts as a leaver.{hint} If not, list them under 'ignore'.", place)
    return [row for row in rows if row.person]


def fit_history(rows: Sequence[Row], slots: Sequence[Slot], team: Team) -> Schedule:
    """Each rotation's slots, from the first that somebody held."""
    schedule = fit(rows, slots, team.rotations)
    warn_of(_past(schedule.strays, team), "none of today's rotations, roles and shifts fits")
    first = {d.slot.rotation: d.slot.turn for d in reversed(schedule.duties) if d.person}
    return Schedule(
        tuple(d for d in schedule.duties if d.slot.turn >= first.get(d.slot.rotation, 0))
    )


def _past(rows: Sequence[Row], team: Team) -> list[Row]:
    zones = {rotation.name: rotation.zone for rotation in team.rotations}
    return [row for row in rows if row.day(zones.get(row.rotation or "", team.zone)) < team.start]
