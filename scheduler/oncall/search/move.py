"""Slots that change hands at once."""

from typing import Final, final

from librt.random import Random
from mypy_extensions import i64

from scheduler.oncall.search.arrays import zeros
from scheduler.oncall.search.options import Options
from scheduler.oncall.search.roster import Roster

MOST_BLOCKS: Final = 12


@final
class Move:
    """Built up against the roster as it stands, then made, and perhaps undone."""

    def __init__(self, roster: Roster, options: Options) -> None:
        self._roster, self._state, self._options = roster, roster.state, options
        room = len(roster.state.holders)
        self.slots, self.takers, self._givers = zeros(room), zeros(room), zeros(room)
        self._is_moving = zeros(room)
        self.size: i64 = 0
        self._blocks: i64 = 0
        self._cleared: i64 = 0

    def reset(self) -> None:
        for index in range(self.size):
            self._is_moving[self.slots[index]] = 0
        self.size = self._blocks = self._cleared = 0

    def has(self, slot: i64) -> bool:
        return self._is_moving[slot] != 0

    def send(self, slot: i64, taker: i64) -> bool:
        """Adds the slot's whole block, unless the taker may not hold it."""
        if self.has(slot):
            return True
        if self._blocks == MOST_BLOCKS or not self._options.allows(slot, taker):
            return False
        self._blocks += 1
        for member in self._options.block_of[slot]:
            self._is_moving[member] = 1
            self.slots[self.size], self.takers[self.size] = member, taker
            self._givers[self.size] = self._state.holders[member]
            self.size += 1
        return True

    def clear_the_way(self, rng: Random, back: bool) -> bool:
        """Sends on whatever the takers hold that clashes with what they get, and so on.

        It goes `back` to the giver, which makes a Kempe chain, or else to someone who is free.
        """
        while self._cleared < self.size:
            slot, giver = self.slots[self._cleared], self._givers[self._cleared]
            diary = self._state.diaries[self.takers[self._cleared]]
            self._cleared += 1
            at = diary.position(slot)
            for term in self._options.separators:
                clashes = term.clashes(slot, diary, at)
                # Looking for someone free overwrites what the term has found.
                if clashes and not self._send_on(list(term.found[:clashes]), giver, rng, back):
                    return False
        return True

    def make(self) -> None:
        for index in range(self.size):
            self._roster.give(self.slots[index], self.takers[index])

    def undo(self) -> None:
        for index in range(self.size):
            self._roster.give(self.slots[index], self._givers[index])

    def _send_on(self, slots: list[i64], giver: i64, rng: Random, back: bool) -> bool:
        options = self._options
        for slot in slots:
            if self.has(slot):
                continue
            if not options.block_of[slot]:
                return False
            goes_back = back and options.allows(slot, giver)
            if not self.send(slot, giver if goes_back else options.someone_free(slot, rng)):
                return False
        return True
