"""The report of `size`: the time and the cost for each number of machines."""

from collections.abc import Iterator
from dataclasses import asdict, fields
from math import inf

import pandas as pd

from reports import (
    HUNDREDTHS,
    Lines,
    Report,
    ReportKind,
    Section,
    counted,
    durations,
    format_duration,
)
from scheduler.shard.actions.size import Size, Sizing
from scheduler.shard.present.sentences import roughly

CLOSE_ENOUGH = 1.05
"""A wait within this factor of the shortest wait feels the same to the person who waits."""

SIZE_REPORT = ReportKind("report of sizes", tuple(field.name for field in fields(Size)))


def size_report(sizing: Sizing) -> Report:
    sizes = pd.DataFrame(sizing.sizes)
    return Report(
        title="How many machines the tests need",
        summary=tuple(_summary(sizing)),
        sections=tuple(filter(None, (_curve(sizing, sizes), _obstacles(sizing)))),
        kind=SIZE_REPORT,
        data=sizes,
        figures=asdict(sizing),
    )


def _summary(sizing: Sizing) -> Iterator[str]:
    shortest = min(size.seconds for size in sizing.sizes)
    enough = next(size for size in sizing.sizes if size.seconds <= CLOSE_ENOUGH * shortest)
    chosen = next((size for size in sizing.sizes if size.machines == sizing.fewest), enough)
    # Rounding must not take a run that meets the target past it.
    most = sizing.target if sizing.target is not None and sizing.fewest else inf
    machines, wait = counted(chosen.machines, "machine"), f"about {roughly(chosen.seconds, most)}"
    if sizing.target is None:
        yield f"With {machines} a run takes {wait}, and more would gain little."
    elif sizing.fewest:
        yield f"To finish in {format_duration(sizing.target)}, use {machines}: a run takes {wait}."
    else:
        yield f"No number of machines meets the target of {format_duration(sizing.target)}."
        yield f"With {machines} a run takes {wait}, and more would gain little."
    cost = "" if chosen.cost is None else f", at a cost of {chosen.cost:,.2f}"
    yield f"That uses {chosen.machine_seconds / 60:,.1f} machine-minutes{cost}."
    if sizing.startup:
        yield f"Every figure includes {format_duration(sizing.startup)} for each machine to start."
    if sizing.runner_startup:
        yield f"Every figure includes {roughly(sizing.runner_startup)} for the runner to start."
    else:
        yield "The runner's own start-up was not measured, and is left out."


def _curve(sizing: Sizing, sizes: pd.DataFrame) -> Section:
    table = pd.DataFrame(
        {
            "Machines": sizes["machines"],
            "Time": durations(sizes["seconds"]),
            "With LPT": durations(sizes["lpt"]),
            "Lower bound": durations(sizes["bound"]),
            "Machine-minutes": sizes["machine_seconds"] / 60,
        }
    )
    spent = "Machine-minutes" if sizing.price is None else "Cost"
    if sizing.price is not None:
        table["Cost"] = sizes["cost"]
    if sizing.target is not None:
        table["Meets target"] = (sizes["seconds"] <= sizing.target).map({True: "yes", False: "no"})
    charts = (
        Lines("Time for one run", table[["Machines", "Time"]]),
        Lines(f"{spent} for one run", table[["Machines", spent]]),
    )
    note = "How long a run takes, and what it uses, with each number of machines."
    kinds = {"Cost": HUNDREDTHS}
    return Section("Time and cost", note, table, charts, kinds, brief=table, brief_rows=None)


def _obstacles(sizing: Sizing) -> Section | None:
    if not sizing.obstacles:
        return None
    found = pd.DataFrame(sizing.obstacles)
    table = pd.DataFrame(
        {
            "In the way": found["name"],
            "Kind": found["cause"].map(str),
            "Time": durations(found["seconds"]),
        }
    )
    note = "What more machines cannot shorten. Split these, or make them faster."
    return Section("In the way", note, table, brief=table, brief_rows=10)
