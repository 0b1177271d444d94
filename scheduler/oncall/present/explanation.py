"""Why there is no schedule, and what would give one."""

import pandas as pd

from reports import Report, Section
from scheduler.oncall.present.figures import breach_figures
from scheduler.oncall.present.findings import sentence
from scheduler.oncall.results import Explanation


def explanation_report(why: Explanation) -> Report:
    verdict = "A schedule is impossible." if why.impossible else "No schedule was found."
    table = pd.DataFrame(
        {"What the nearest schedule still breaks": [sentence(breach) for breach in why.collisions]}
    )
    note = "The slots and rules that collide."
    collisions = Section("Collisions", note, table, brief=table, brief_rows=15)
    return Report(
        title=f"{why.team.name} on call, {why.team.start} to {why.team.end}",
        summary=(verdict, *why.proofs, *why.fixes),
        sections=(collisions,) if why.collisions else (),
        data=table,
        figures={
            "valid": False,
            "impossible": why.impossible,
            "proofs": why.proofs,
            "collisions": [breach_figures(breach) for breach in why.collisions],
            "fixes": why.fixes,
        },
    )
