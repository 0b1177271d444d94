"""Finds who could take or swap one person's shift."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date

import numpy as np

from scheduler.errors import InputError
from scheduler.oncall.cautions import caution
from scheduler.oncall.encode import Encoding
from scheduler.oncall.grid import HOUR, Grid
from scheduler.oncall.judge import breaches, judge
from scheduler.oncall.judgement import TOTAL, Breach
from scheduler.oncall.model import Schedule, Team
from scheduler.oncall.model.time import in_utc, whole_days
from scheduler.oncall.read.names import Names
from scheduler.oncall.repairing import changes
from scheduler.oncall.results import Cover, Explanation, NoScheduleError, Offer, Repair, Search
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.tiers import BACK_TO_BACK, HARD, UNFAIR, WISH, WISHES

Deal = dict[int, int]
"""Rows, and who takes each."""


def cover(team: Team, schedule: Schedule, person: str, day: date) -> Cover:
    """Ranks the ways to cover the person's shift that starts on that day, or else runs over it."""
    encoding = Encoding(Grid(team, schedule))
    caution(encoding)
    person = Names(team.people).member(person)
    market = _Market(encoding, person, in_utc(day, team.zone).astimezone(team.zone).date())
    offers, refusals = [], []
    for colleague in range(len(team.people)):
        if colleague != market.asker:
            found = list(market.offers(colleague))
            offers += found
            if not found:
                refusals.append(market.refusal(colleague))
    ranked = tuple(offer for _, offer in sorted(offers, key=lambda priced: priced[0]))
    duties = tuple(market.grid.duties[row] for row in market.rows)
    return Cover(team, schedule, person, duties, ranked, tuple(refusals))


def hand_over(cover: Cover, other: str, *, swap: bool = False) -> Repair:
    """Takes up that colleague's offer: the plain take, unless they have none or `swap` is set."""
    other = Names(cover.team.people).member(other)
    if other == cover.person:
        raise InputError(f"{other} holds this shift already. Name a colleague.")
    offers = [offer for offer in cover.offers if offer.person == other]
    if not offers:
        why = tuple(breach for breach in cover.refusals if breach.person == other)
        raise NoScheduleError(Explanation(cover.team, (), why, ()))

    offer = min(offers, key=lambda offer: bool(offer.in_return) != swap)
    if swap and not offer.in_return:
        raise InputError(f"{other} has no later shift to swap for it, but can simply take it.")
    takers = {(change.slot, change.start): change.after for change in offer.changes}
    duties = (
        replace(d, person=takers.get((d.slot, d.start), d.person)) for d in cover.schedule.duties
    )
    after, before = (
        judge(Encoding(Grid(cover.team, schedule)))
        for schedule in (replace(cover.schedule, duties=tuple(duties)), cover.schedule)
    )
    return Repair(after, before, offer.changes[0].start, offer.changes, Search(0, 0, 0.0, ()))


class _Market:
    """Tries deals on the roster, and puts it back after each."""

    def __init__(self, encoding: Encoding, person: str, day: date) -> None:
        self.encoding, self.grid, self.roster = encoding, encoding.grid, encoding.roster
        self.asker = self.grid.columns[person]
        self.holdings = _holdings(encoding)
        asked = _rows_on(self.grid, self.asker, day)
        self.rows = [row for rows in self.holdings[self.asker] if asked & {*rows} for row in rows]
        self._costs = self.roster.costs()
        self._hard = [term for term in self.roster.terms if term.tier == HARD]
        self._counts = [term.count for term in self._hard]
        self._broken = {breach.message for breach in breaches(encoding, HARD)}

    def deal(self, colleague: int, in_return: list[int]) -> Deal:
        return dict.fromkeys(self.rows, colleague) | dict.fromkeys(in_return, self.asker)

    def offers(self, colleague: int) -> Iterator[tuple[list[int], Offer]]:
        """Their plain take and their best swap for a later shift, each with its costs."""
        allowed = self.encoding.allowed
        if not allowed[self.rows, colleague].all():
            return
        starts, over = self.grid.starts, self.grid.ends[self.rows[0]]
        later = [rows for rows in self.holdings[colleague] if starts[rows[0]] >= over]
        nothing: list[int] = []
        for choices in [nothing], [rows for rows in later if allowed[rows, self.asker].all()]:
            priced = [(self._price(self.deal(colleague, rows)), rows) for rows in choices]
            for costs, rows in sorted((costs, rows) for costs, rows in priced if costs):
                if self._breaks_nothing_new(self.deal(colleague, rows)):
                    yield costs, self._offer(colleague, rows, costs)
                    break

    def refusal(self, colleague: int) -> Breach:
        with self._trying(self.deal(colleague, [])):
            # A breach that only deepens may be told in the same words as before.
            worse = self._newly_broken() or breaches(self.encoding, HARD)
        return replace(worse[0], person=self.grid.names[colleague])

    def _breaks_nothing_new(self, deal: Deal) -> bool:
        with self._trying(deal):
            return not self._newly_broken()

    def _newly_broken(self) -> list[Breach]:
        return [b for b in breaches(self.encoding, HARD) if b.message not in self._broken]

    def _price(self, deal: Deal) -> list[int]:
        """The costs after the deal, or none if it breaks some hard rule more often."""
        with self._trying(deal):
            is_worse = any(term.count > n for term, n in zip(self._hard, self._counts, strict=True))
            return [] if is_worse else self.roster.costs()

    def _offer(self, colleague: int, in_return: list[int], costs: list[int]) -> Offer:
        with self._trying(self.deal(colleague, in_return)):
            holders = self.roster.holders()
        total = self.encoding.shares[TOTAL]
        surplus = total.tally.loads(np.array(holders), self.grid.in_period) - total.targets
        return Offer(
            person=self.grid.names[colleague],
            in_return=tuple(self.grid.duties[row] for row in in_return),
            changes=tuple(changes(self.grid, holders)),
            back_to_back=costs[BACK_TO_BACK] - self._costs[BACK_TO_BACK],
            unmet=(costs[WISHES] - self._costs[WISHES]) / WISH,
            fair=costs[UNFAIR] <= self._costs[UNFAIR],
            surplus=float(surplus[colleague] / HOUR),
        )

    @contextmanager
    def _trying(self, deal: Deal) -> Iterator[None]:
        for row, taker in deal.items():
            self.roster.give(row, taker)
        yield
        for row in deal:
            self.roster.give(row, int(self.grid.holders[row]))


def _holdings(encoding: Encoding) -> list[list[list[int]]]:
    """For each person, their part of each block."""
    holders = encoding.grid.holders.tolist()
    holdings: list[list[list[int]]] = [[] for _ in encoding.grid.names]
    for block in encoding.blocks:
        for holder in {holders[row] for row in block} - {NOBODY}:
            holdings[holder].append([row for row in block if holders[row] == holder])
    return holdings


def _rows_on(grid: Grid, person: int, day: date) -> set[int]:
    theirs = np.flatnonzero(grid.in_period & (grid.holders == person)).tolist()
    running = grid.within([whole_days(day, day, grid.team.people[person].zone)]) > 0
    if rows := [r for r in theirs if grid.slots[r].day == day] or [r for r in theirs if running[r]]:
        return set(rows)
    message = f"{grid.names[person]} holds no slot on {day}."
    if theirs:
        nearest = min(theirs, key=lambda row: abs(grid.slots[row].day - day))
        message += f" Their nearest is {grid.label(nearest)}."
    raise InputError(message)
