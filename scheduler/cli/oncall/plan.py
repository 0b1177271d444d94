from pathlib import Path

import click

import reports
from scheduler import oncall
from scheduler.cli.oncall._arguments import explaining, seed_option, team_argument
from scheduler.cli.output import check_outputs, deliver, json_option, output_option
from scheduler.cli.progress import progress_bar


@click.command()
@team_argument
@seed_option
@output_option
@click.option("--force", is_flag=True, help="Replace a file that holds a different schedule.")
@json_option
def plan(team_file: Path, seed: int, outputs: tuple[Path, ...], force: bool, as_json: bool) -> None:
    """Plan a fair schedule for a team.

    Shows each person's load beside what a round-robin would give. If no schedule is found, says
    why, writes nothing and exits 1.
    """
    from scheduler.oncall.published import check_replaceable

    team = oncall.read_team(team_file)
    check_outputs(outputs, team.files)
    with explaining(as_json), progress_bar("Planning") as progress:
        result = oncall.plan(team, seed=seed, progress=progress)
    report = oncall.report(result)
    contents = {path: reports.render(report, path.suffix) for path in outputs}
    for path in () if force else outputs:
        check_replaceable(path, contents[path], team, result.schedule)
    deliver(report, outputs, as_json, contents)
