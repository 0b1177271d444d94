"""Each result as a report, whose tables every format shares."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reports import Report
from scheduler.shard.present.backtest import backtest_report
from scheduler.shard.present.plan import plan_report
from scheduler.shard.present.size import size_report
from scheduler.shard.results import Plan, Sizing

if TYPE_CHECKING:
    from scheduler.shard.backtesting import Backtest


def report(result: Plan | Sizing | Backtest) -> Report:
    """What `plan`, `size` or `backtest` found, ready for `reports.show` and `reports.write`."""
    match result:
        case Plan():
            return plan_report(result)
        case Sizing():
            return size_report(result)
        case _:
            return backtest_report(result)
