"""What a schedule comes to, in words."""

from collections.abc import Iterator

from reports import counted, listed
from scheduler.oncall.judgement import Judgement
from scheduler.oncall.results import Repair

from .fairness import Baseline, treated_unfairly
from .findings import QUOTED_WISHES, empty_slots, sentence


def summary(judgement: Judgement, baseline: Baseline | None) -> Iterator[str]:
    yield _cover(judgement)
    yield _fairness(judgement)
    if baseline:
        yield _beside(baseline)
    if judgement.back_to_back:
        people = sorted({breach.person or "" for breach in judgement.back_to_back})
        times = counted(len(judgement.back_to_back), "time")
        yield f"Someone goes straight from one slot to the next {times}: {listed(people)}."
    yield from _wishes(judgement)


def repaired(repair: Repair) -> str:
    since = f"{repair.since.astimezone(repair.team.zone):%Y-%m-%d %H:%M}"
    if not repair.changes:
        return f"Nothing needs to change from {since}."
    slots = len({change.slot for change in repair.changes})
    people = sorted({name for c in repair.changes for name in (c.before, c.after) if name})
    changed = counted(slots, "slot changes", "slots change")
    return f"From {since}, {changed} hands. Tell {listed(people, most=8)}."


def _cover(judgement: Judgement) -> str:
    team, empty = judgement.team, empty_slots(judgement)
    slots = counted(len(team.slots), "slot")
    rotations = listed(rotation.name for rotation in team.rotations)
    people = counted(
        len({d.person for d in judgement.schedule.duties} - {None}), "person", "people"
    )
    broken = sum(breach.kind != "empty" for breach in judgement.broken)
    rules = f"rules are broken {counted(broken, 'time')}" if broken else "no rule is broken"
    if empty:
        return f"Nobody covers {empty:,} of the {slots} of {rotations}, and {rules}."
    return (
        f"The {slots} of {rotations} are covered by {people}, {'but' if broken else 'and'} {rules}."
    )


def _fairness(judgement: Judgement) -> str:
    people = treated_unfairly(judgement)
    if not people:
        return "Everyone is within one slot of their fair share, in every kind of hours."
    are = "is" if len(people) == 1 else "are"
    return f"{listed(people)} {are} a slot or more off their fair share of some kind of hours."


def _beside(baseline: Baseline) -> str:
    judgement = baseline.judgement
    faults = {
        ("person off their share", "people off their share"): len(treated_unfairly(judgement)),
        ("back-to-back slot",): len(judgement.back_to_back),
        ("broken rule",): len(judgement.broken),
        ("unmet wish", "unmet wishes"): len(judgement.unmet),
    }
    found = listed(counted(count, *nouns) for nouns, count in faults.items() if count)
    if not found:
        return f"{baseline.subject} would be fair too, and break no rule."
    return f"{baseline.subject} would have {found}."


def _wishes(judgement: Judgement) -> Iterator[str]:
    team, unmet = judgement.team, judgement.unmet
    wished = any(p.avoid or p.prefer for p in team.people) or any(r.weight for r in team.rules)
    if wished and not unmet:
        yield "Every wish is met."
    for breach in unmet[:QUOTED_WISHES]:
        yield f"Wish not met: {sentence(breach)}"
    if more := len(unmet[QUOTED_WISHES:]):
        yield f"{counted(more, 'more wish is', 'more wishes are')} not met."
