from datetime import date
from functools import partial
from pathlib import Path

import click

import reports
from scheduler import oncall
from scheduler.cli.groups import tell
from scheduler.cli.oncall._arguments import Moment, schedule_argument, team_argument
from scheduler.cli.output import check_outputs, outputs_option
from scheduler.files import read_bytes

SUFFIXES = {"ics": ".ics", "pagerduty": ".json"}


@click.command()
@team_argument
@schedule_argument
@click.option(
    "--to",
    type=click.Choice(list(SUFFIXES), case_sensitive=False),
    required=True,
    help="A calendar, or the body for PagerDuty's v2 overrides.",
)
@click.option("--from", "since", type=Moment(), help="Leave out what has ended by then.")
@click.option("--person", metavar="NAME", help="Only this person's shifts.")
@click.option("--rotation", metavar="NAME", help="Only this rotation.")
@click.option("--role", metavar="NAME", help="Only this role. A pager's file holds one.")
@outputs_option("Write to this .ics or .json file instead of standard output.")
def export(
    team_file: Path,
    schedule_file: Path,
    to: str,
    since: date | None,
    person: str | None,
    rotation: str | None,
    role: str | None,
    outputs: tuple[Path, ...],
) -> None:
    """Write a schedule for a calendar or for PagerDuty.

    Export a calendar over its earlier file: changed events are then marked as newer.
    """
    team = oncall.read_team(team_file)
    check_outputs(outputs, [*team.files, schedule_file], [SUFFIXES[to]])
    schedule = oncall.read_schedule(schedule_file, team)
    render = partial(
        oncall.export, team, schedule, to, since=since, person=person, rotation=rotation, role=role
    )
    previous = {path: read_bytes(path) if path.exists() else b"" for path in outputs}
    reports.write_files({path: render(previous=previous[path]) for path in outputs})
    for path in outputs:
        tell(f"Wrote {path}")
    if not outputs:
        click.echo(render(), nl=False)
