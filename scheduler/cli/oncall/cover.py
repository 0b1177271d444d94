from datetime import date
from pathlib import Path

import click

from scheduler import oncall
from scheduler.cli.oncall._arguments import (
    ANSWER_IS_NO,
    Moment,
    explaining,
    schedule_argument,
    team_argument,
)
from scheduler.cli.output import check_outputs, deliver, json_option, output_option


@click.command()
@team_argument
@schedule_argument
@click.argument("person")
@click.argument("day", metavar="DATE", type=Moment())
@click.option("--with", "other", metavar="OTHER", help="Give the shift to this person.")
@click.option("--swap", is_flag=True, help="With --with: PERSON takes one of theirs in return.")
@output_option
@json_option
def cover(
    team_file: Path,
    schedule_file: Path,
    person: str,
    day: date,
    other: str | None,
    swap: bool,
    outputs: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Rank who could take or swap PERSON's shift on DATE.

    Offers only what breaks no rule, and exits 1 if nobody can. --with OTHER -o FILE writes the
    changed schedule.
    """
    if swap and not other:
        raise click.UsageError("--swap needs --with OTHER.")
    team = oncall.read_team(team_file)
    check_outputs(outputs, [*team.files, schedule_file])
    options = oncall.cover(team, oncall.read_schedule(schedule_file, team), person, day)
    if other:
        with explaining(as_json):
            changed = oncall.hand_over(options, other, swap=swap)
        deliver(oncall.report(changed), outputs, as_json)
    else:
        deliver(oncall.report(options), outputs, as_json)
        if not options.offers:
            raise SystemExit(ANSWER_IS_NO)
