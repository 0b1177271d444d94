"""Draws moves, most of them aimed at a flaw."""

from typing import Final, final

from librt.random import Random
from mypy_extensions import i64

from scheduler.oncall.search.move import Move
from scheduler.oncall.search.options import DRAWS, Options, below
from scheduler.oncall.search.roster import Roster
from scheduler.oncall.search.state import NOBODY
from scheduler.oncall.search.term import Flaw

AIMED: Final = 0.7
NEARBY: Final = 2

# The shapes of a move, as points from 0 to 1: up to RAW, clashes and all, since where rules are
# tight the way out may lead through one; up to GIFT, nothing in return; up to CHAIN, nothing in
# return but what clashed; up to SWAP, a slot in return; above that, a ring of three people.
RAW: Final = 0.1
GIFT: Final = 0.3
CHAIN: Final = 0.7
SWAP: Final = 0.85


@final
class Neighbours:
    """A slot goes to someone else, who may hand one back or on; then clashes are cleared."""

    def __init__(self, roster: Roster, options: Options, published: list[int]) -> None:
        self._state, self._options, self._published = roster.state, options, published
        self.move = Move(roster, options)
        self.flaws: list[Flaw] = []

    def draw(self, rng: Random) -> bool:
        """Builds the next `move`. False if it came to nothing."""
        options, move = self._options, self.move
        move.reset()
        slot, taker = self._target(rng)
        giver = self._state.holders[slot]
        if taker in (NOBODY, giver) or not self._send(slot, taker, rng):
            return False

        shape = rng.random()
        if shape < RAW:
            return True
        if not move.clear_the_way(rng, back=rng.random() < 0.7):
            return False
        if shape < GIFT or (shape < CHAIN and move.size > len(options.block_of[slot])):
            return True
        if shape > SWAP:
            taker = self._hand_on(taker, NOBODY, slot, rng)
        if taker != NOBODY and taker != giver:
            self._hand_on(taker, giver, slot, rng)
        return move.clear_the_way(rng, back=True)

    def _target(self, rng: Random) -> tuple[i64, i64]:
        """A slot, and who is to take it."""
        options = self._options
        slot: i64 = options.open[below(len(options.open), rng)]
        if self.flaws and rng.random() < AIMED:
            flaw = self.flaws[below(len(self.flaws), rng)]
            if flaw.lacks:
                return self._slot_for(flaw, rng), flaw.person
            if flaw.slots:
                slot = flaw.slots[below(len(flaw.slots), rng)]
        return slot, self._taker(slot, rng) if options.block_of[slot] else NOBODY

    def _taker(self, slot: i64, rng: Random) -> i64:
        """Its published holder, the holder of a partner, someone free or, now and then, anyone."""
        options = self._options
        holder, choice = self._state.holders[slot], rng.random()
        published: i64 = self._published[slot]
        if choice < 0.25 and published != NOBODY and published != holder:
            return published
        if choice < 0.5 and (partners := options.partners[slot]):
            partner = self._state.holders[partners[below(len(partners), rng)]]
            if partner != holder:
                return partner
        return options.someone_free(slot, rng) if choice < 0.8 else options.anyone(slot, rng)

    def _slot_for(self, flaw: Flaw, rng: Random) -> i64:
        slot: i64 = 0
        diary = self._state.diaries[flaw.person]
        for _ in range(DRAWS):
            slot = flaw.slots[below(len(flaw.slots), rng)]
            if self._options.allows(slot, flaw.person) and self._options.is_free(slot, diary):
                break
        return slot

    def _hand_on(self, giver: i64, taker: i64, like: i64, rng: Random) -> i64:
        """Sends one of the giver's slots to the taker, or to anyone free. Returns who got one."""
        options, diary = self._options, self._state.diaries[giver]
        low, high = diary.position(options.open[0]), diary.count
        if rng.random() < 0.5:
            at = diary.position(like)
            low, high = max(low, at - NEARBY), min(high, at + NEARBY)
        for draw in range(DRAWS if low < high else 0):
            slot = diary.slots[low + below(high - low, rng)]
            if self.move.has(slot) or not options.block_of[slot]:
                continue
            # A slot of the same kind leaves both people's loads as they were.
            if options.kinds[slot] != options.kinds[like] and draw < DRAWS // 2:
                continue
            heir = options.someone_free(slot, rng) if taker == NOBODY else taker
            if self._send(slot, heir, rng):
                return heir
        return NOBODY

    def _send(self, slot: i64, taker: i64, rng: Random) -> bool:
        if not self.move.send(slot, taker):
            return False
        for partner in self._options.partners[slot]:
            if self._state.holders[partner] == self._state.holders[slot] and rng.random() < 0.8:
                self.move.send(partner, taker)
        return True
