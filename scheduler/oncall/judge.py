"""Judges any schedule, by the same terms that the search lowers."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

import numpy as np

from scheduler.oncall.cautions import caution
from scheduler.oncall.encode import Encoding
from scheduler.oncall.grid import HOUR, Grid, Numbers
from scheduler.oncall.judgement import Breach, Judgement, Load
from scheduler.oncall.model import Schedule, Team
from scheduler.oncall.model.time import in_utc
from scheduler.oncall.search.tiers import BACK_TO_BACK, HARD, WISHES


def check(team: Team, schedule: Schedule, since: date | None = None) -> Judgement:
    """Loads count the whole period. Rules and wishes are judged from `since`, if it is given."""
    encoding = Encoding(Grid(team, schedule, in_utc(since, team.zone) if since else None))
    caution(encoding)
    return judge(encoding)


def judge(encoding: Encoding) -> Judgement:
    """The schedule that the encoding's roster holds now."""
    holders = encoding.roster.holders()
    duties = encoding.grid.joined(holders)
    return Judgement(
        team=encoding.grid.team,
        schedule=replace(encoding.grid.schedule, duties=tuple(duty for duty, _ in duties)),
        loads=tuple(_loads(encoding, np.array(holders), [rows[0] for _, rows in duties])),
        measures=tuple(encoding.shares),
        broken=breaches(encoding, HARD),
        back_to_back=breaches(encoding, BACK_TO_BACK),
        unmet=breaches(encoding, WISHES),
    )


def breaches(encoding: Encoding, tier: int) -> tuple[Breach, ...]:
    """In order of time."""
    clauses = [clause for clause in encoding.clauses if clause.term.tier == tier]
    found = [breach for clause in clauses for breach in clause.breaches(encoding.roster.state)]
    return tuple(sorted(found, key=lambda breach: breach.duties[0].start))


def _loads(encoding: Encoding, holders: Numbers, first_rows: list[int]) -> Iterator[Load]:
    grid = encoding.grid
    for measure, shares in encoding.shares.items():
        tally = shares.tally
        adds = tally.of(holders)[first_rows] > 0
        slots = np.bincount(holders[first_rows][adds], minlength=len(grid.names)).tolist()
        # Up to, but not including, a whole slot either way.
        low, high = shares.targets - shares.longest + 1, shares.targets + shares.longest - 1
        seconds = [tally.loads(holders, grid.in_period), shares.fair, shares.carried]
        hours = np.column_stack([*seconds, np.maximum(low, 0), np.maximum(high, 0)]) / HOUR
        for name, count, figures in zip(grid.names, slots, hours.tolist(), strict=True):
            yield Load(name, measure, count, *figures)
