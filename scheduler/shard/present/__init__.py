"""Turns each result into a report, whose tables are the same in every file format."""

from reports import Report
from scheduler.shard.actions.backtest import Backtest
from scheduler.shard.actions.health import Health
from scheduler.shard.actions.plan import Plan
from scheduler.shard.actions.size import Sizing
from scheduler.shard.present.backtest import backtest_report
from scheduler.shard.present.health import health_report
from scheduler.shard.present.plan import plan_report
from scheduler.shard.present.size import size_report


def report(result: Plan | Sizing | Backtest | Health) -> Report:
    """The result of `plan`, `size`, `backtest` or `health`, ready to show or write."""
    match result:
        case Plan():
            return plan_report(result)
        case Sizing():
            return size_report(result)
        case Health():
            return health_report(result)
        case _:
            return backtest_report(result)
