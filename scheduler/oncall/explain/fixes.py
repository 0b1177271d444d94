"""Changes to the team file that were tried, and gave a schedule."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from reports import counted, listed
from scheduler.oncall.encode import Encoding
from scheduler.oncall.explain.proofs import proofs
from scheduler.oncall.judgement import Breach
from scheduler.oncall.model import Duty, Person, Rule, Span, Team
from scheduler.oncall.optimise import Optimiser
from scheduler.oncall.rules.clause import Clause, Fix, Written
from scheduler.oncall.search.tiers import HARD

RULES_TRIED = 8
ABSENCES_TRIED = 8
ABSENCES_OFFERED = 3
MOST_NEWCOMERS = 8


def fixes(
    encoding: Encoding, collisions: Sequence[Breach], encode: Callable[[Team], Encoding]
) -> tuple[str, ...]:
    def works(fix: Fix) -> bool:
        changed = encode(fix.team)
        optimiser = Optimiser(changed, seed=0)
        if optimiser.cost(HARD) and proofs(changed, most=1):
            return False
        optimiser.lower(HARD, rounds=2)
        return not optimiser.cost(HARD)

    def smallest(ladder: Sequence[Fix]) -> Iterator[Fix]:
        if works(ladder[-1]):
            yield ladder[bisect_left(ladder, True, hi=len(ladder) - 1, key=works)]

    team = encoding.grid.team
    duties = [duty for breach in collisions for duty in breach.duties]
    hard = [clause for clause in encoding.clauses if clause.term.tier == HARD]
    hard.sort(key=lambda clause: not clause.term.count)
    ladders = islice(filter(None, (clause.loosened() for clause in hard)), RULES_TRIED)
    found = [
        *(fix for ladder in ladders for fix in smallest(ladder)),
        *islice(filter(works, islice(_returns(team, duties), ABSENCES_TRIED)), ABSENCES_OFFERED),
        *filter(works, _opened(team, duties)),
        *smallest([_joined(team, count) for count in range(1, MOST_NEWCOMERS + 1)]),
    ]
    found = found or _several(team, hard, works)
    return tuple(dict.fromkeys(f"{fix.words}, a schedule exists." for fix in found))


def _several(team: Team, hard: list[Clause], works: Callable[[Fix], bool]) -> list[Fix]:
    """Makes wishes of all the rules, then hardens each again that can be."""

    def softened(titles: dict[Rule, str]) -> Fix:
        rules = tuple(replace(r, weight=1) if r in titles else r for r in team.rules)
        words = f"With {listed(titles.values(), most=RULES_TRIED)} made wishes, by `weight: 1`"
        return Fix(words, replace(team, rules=rules))

    titles = {clause.rule: clause.title for clause in hard if isinstance(clause, Written)}
    if len(titles) < 2 or not works(softened(titles)):
        return []
    for rule in list(titles)[-RULES_TRIED:]:
        others = {other: title for other, title in titles.items() if other is not rule}
        titles = others if works(softened(others)) else titles
    return [softened(titles)]


def _returns(team: Team, duties: list[Duty]) -> Iterator[Fix]:
    """For each person, the absences that touch the collisions, called off. The shortest first."""
    absences = {
        person: spans
        for person in team.people
        if (spans := [span for span in person.away if _matters(span, person, duties)])
    }
    for person in sorted(absences, key=lambda p: sum((b - a for a, b in absences[p]), timedelta())):
        back = replace(person, away=tuple(s for s in person.away if s not in absences[person]))
        people = tuple(back if other is person else other for other in team.people)
        days = listed(_days(span, person) for span in absences[person])
        yield Fix(f"With {person.name} not away {days}", replace(team, people=people))


def _matters(span: Span, person: Person, duties: list[Duty]) -> bool:
    return any(
        person.name in d.slot.who and span.start < d.end and d.start < span.end for d in duties
    )


def _days(span: Span, person: Person) -> str:
    moments = span.start, span.end - timedelta(seconds=1)
    first, last = (moment.astimezone(person.zone).date() for moment in moments)
    return f"on {first}" if first == last else f"from {first} to {last}"


def _opened(team: Team, duties: list[Duty]) -> Iterator[Fix]:
    everyone = frozenset(person.name for person in team.people)
    for name in dict.fromkeys(d.slot.rotation for d in duties if d.slot.who != everyone):
        slots = tuple(replace(s, who=everyone) if s.rotation == name else s for s in team.slots)
        yield Fix(f"With the rotation {name} open to everyone", replace(team, slots=slots))


def _joined(team: Team, count: int) -> Fix:
    """Newcomers are bound by the rules that bind everyone."""
    everyone = frozenset(person.name for person in team.people)
    # No name in a team file starts with a space.
    new = {f" {number}": Person(name=f" {number}", zone=team.zone) for number in range(count)}

    def widened(rule: Rule) -> Rule:
        return replace(rule, who=rule.who.union(new)) if rule.who == everyone else rule

    whos = {who: who.union(new) for who in {slot.who for slot in team.slots}}
    bigger = replace(
        team,
        people=(*team.people, *new.values()),
        slots=tuple(replace(slot, who=whos[slot.who]) for slot in team.slots),
        rules=tuple(map(widened, team.rules)),
    )
    return Fix(f"With {counted(count, 'more person', 'more people')} for any slot", bigger)
