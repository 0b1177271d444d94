"""A schedule file, read against its team."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from scheduler.errors import Faults, InputError, Place
from scheduler.oncall.model import Schedule, Team

from .fitting import fit, warn_of
from .names import Names, pick
from .rows import Row, kinds, read_rows

GONE = "If they have left, keep them under 'people' with a 'leaves' date."


def read_schedule(path: str | PathLike[str], team: Team) -> Schedule:
    """Reads Evenly's CSV or workbook, or a table kept by hand. What no row fills is empty."""
    path, names = Path(path), Names(team.people, team.ignore)
    rows = read_rows(path, team.rotations, names)
    if not rows:
        raise InputError("There are no rows under the header.", Place(path))
    with Faults() as faults:
        _check_scopes(rows, team, faults)
        named = [(row, row.person) for row in rows if row.person]
        meant = names.resolve(((text, row.place) for row, text in named), GONE, faults)
        rows = [replace(row, person=meant[text]) for row, text in named]
        schedule, strays = fit(rows, team.slots, team.rotations)
    warn_of(strays, f"no shift from {team.start} to {team.end} fits")
    return schedule


def _check_scopes(rows: Sequence[Row], team: Team, faults: Faults) -> None:
    for kind, known in kinds(team.rotations).items():
        # A row with times finds its slot without the shift's name, which may have changed.
        needed = (row for row in reversed(rows) if kind != "shift" or not row.span(team.zone))
        for text, place in {getattr(row, kind): row.place for row in needed}.items():
            with faults.at(place):
                if text:
                    pick(text, known, kind)
