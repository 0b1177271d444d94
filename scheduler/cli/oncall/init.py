import os
from datetime import date
from pathlib import Path

import click

import reports
from scheduler.cli.groups import tell
from scheduler.cli.output import PATH
from scheduler.errors import InputError, Place
from scheduler.oncall.template import team_template


@click.command()
@click.argument("file", type=PATH, default="team.yaml")
def init(file: Path) -> None:
    """Write a commented team file to start from.

    FILE is team.yaml unless you name another. An existing file is never replaced.
    """
    if os.path.lexists(file):
        raise InputError("This file exists already. Name another.", Place(file))
    reports.write_files({file: team_template(str(file), date.today()).encode(errors="replace")})
    tell(f"Wrote {file}. Put in your people, then run: evenly oncall plan {file}")
