"""A schedule as other programs take it."""

from datetime import date

from scheduler.errors import warn
from scheduler.oncall.exporting.pagerduty import to_pagerduty
from scheduler.oncall.model import Schedule, Team
from scheduler.oncall.model.time import in_utc
from scheduler.oncall.read.names import Names, pick


def export(
    team: Team,
    schedule: Schedule,
    to: str,
    *,
    since: date | None = None,
    person: str | None = None,
    rotation: str | None = None,
    role: str | None = None,
    previous: bytes = b"",
) -> bytes:
    """An `ics` or `pagerduty` file of the duties that end after `since` and match the rest.

    A calendar marks what has changed since the `previous` export, for those who import it again.
    """
    to = pick(to, ["ics", "pagerduty"], "format")
    since = in_utc(since, team.zone) if since else None
    person = person and Names(team.people).member(person)
    rotation = rotation and pick(rotation, [one.name for one in team.rotations], "rotation")
    roles = [r for one in team.rotations if rotation in (None, one.name) for r in one.roles]
    role = role and pick(role, roles, "role")
    chosen = [
        duty
        for duty in schedule.duties
        if (since is None or duty.end > since)
        and person in (None, duty.person)
        and rotation in (None, duty.slot.rotation)
        and role in (None, duty.slot.role)
    ]
    held = [duty for duty in chosen if duty.person]
    if empty := [duty.slot for duty in chosen if not duty.person]:
        warn(f"Empty slots are left out: {len(empty):,}, the first being {empty[0]}.")
    if not held:
        warn("No duty is left to export.")
    if to == "pagerduty":
        return to_pagerduty(team, held, since)

    from scheduler.oncall.exporting.ics import to_ics

    return to_ics(team, held, [duty for duty in schedule.duties if duty.person], previous)
