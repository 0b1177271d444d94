"""The sentences at the top of a plan's report."""

from collections.abc import Iterator
from math import ceil, inf

from reports import counted, format_duration
from scheduler.shard.actions.plan import Plan
from scheduler.shard.model.options import Model
from scheduler.shard.solve.bounds import Bound, Cause

NEGLIGIBLE = 0.001
"""A fraction of the makespan that is too small to see in a real run."""


def summary(plan: Plan, least_steady: list[str]) -> Iterator[str]:
    known = plan.estimates.known
    if not len(known):
        yield "There are no tests to plan."
        return
    if not known.any():
        yield "No test has a timing yet, so they are split by count. The times are only guesses."
        return
    yield _headline(plan)
    yield _quality(plan)
    yield from _savings(plan)
    if forecast := plan.forecast:
        median, p90 = roughly(forecast.median), roughly(forecast.p90)
        yield f"Times vary: expect {median}, and at most {p90} in 9 runs of 10."
    if least_steady:
        yield f"The least steady test is {least_steady[0]}."
    if unknown := int((~known).sum()):
        yield f"{counted(unknown, 'test')} had no timing, and got a typical one."
    if idle := plan.machines - plan.timeline["machine"].nunique():
        yield f"{counted(idle, 'machine')} would have nothing to run."


def objective_name(model: Model) -> str:
    if model.risk is None:
        return "at the estimated times"
    return f"in {100 * model.risk:g}% of runs on machines of the same speed"


def roughly(seconds: float, most: float = inf) -> str:
    """A prediction is seldom right to within a few percent, so it gets two figures."""
    if seconds >= 600:
        return format_duration(min(round(seconds / 60) * 60, most)).removesuffix(" 00s")
    return format_duration(min(float(f"{seconds:.2g}"), most))


def _headline(plan: Plan) -> str:
    takes = f"A run should take about {roughly(plan.wall_clock)}"
    if plan.model.risk is not None:
        takes += f" or less in {100 * plan.model.risk:g}% of runs"
    if startup := plan.estimates.startup / 1000:
        return f"{takes}, including {roughly(startup)} for the runner to start."
    return f"{takes}, plus the runner's start-up, which was not measured."


def _quality(plan: Plan) -> str:
    if plan.optimal:
        return "For the estimated times, the split is optimal."
    percent = ceil(round(1000 * _gap(plan) / plan.objective, 6)) / 10
    return f"For the estimated times, the split is within {percent:g}% of the best possible."


def _savings(plan: Plan) -> Iterator[str]:
    leads = {
        "an equal-count split": plan.equal_count.objective - plan.objective,
        "LPT": plan.lpt.objective - plan.objective,
    }
    noticeable = NEGLIGIBLE * plan.objective
    savings = {name: lead for name, lead in leads.items() if lead > noticeable}
    if savings:
        phrases = (f"{roughly(lead)} over {name}" for name, lead in savings.items())
        yield f"It saves about {', and '.join(phrases)}."
    at_the_bound = _gap(plan) <= noticeable
    if "LPT" not in savings and at_the_bound:
        yield f"There is nothing to gain over LPT: {_cause(plan.bound)}."
    elif "LPT" not in savings:
        yield "The search found nothing to gain over LPT."
    elif at_the_bound and plan.bound.name:
        yield f"More machines would not help: {_cause(plan.bound)}."
    if "LPT" in savings and plan.model.runner is None and (plan.model.workers or 1) > 1:
        yield "That is if the runner fixes the order of the tests. Give --runner to be sure."


def _gap(plan: Plan) -> float:
    return plan.objective - plan.bound.seconds


def _cause(bound: Bound) -> str:
    takes = f"takes {roughly(bound.seconds)}"
    return {
        Cause.TOTAL: "it already spreads the work evenly",
        Cause.PACKING: "some machine must take several of the longest tests",
        Cause.TEST: f"one long test, {bound.name}, {takes} alone",
        Cause.FILE: f"one long file, {bound.name}, stays whole and {takes}",
        Cause.GROUP: f"the group of tests that must stay with {bound.name} {takes}",
    }[bound.cause]
