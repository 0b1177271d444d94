"""Who could take a slot, and what would have to change hands with it."""

from typing import Final, final

from librt.random import Random
from librt.vecs import vec
from mypy_extensions import i64, u8

from scheduler.oncall.search.arrays import Array, flags, numbers
from scheduler.oncall.search.roster import Roster
from scheduler.oncall.search.state import Diary
from scheduler.oncall.search.terms.apart import Apart
from scheduler.oncall.search.tiers import BACK_TO_BACK

DRAWS: Final = 6


@final
class Options:
    """`allowed` says who may hold each slot; a row of the past allows nobody.

    Each of `blocks` always goes to one person. A slot's `partners` had better. Slots of one
    `kind` have the same rotation, shift and role.
    """

    def __init__(
        self,
        roster: Roster,
        allowed: Array,
        blocks: list[list[int]],
        partners: list[list[int]],
        kinds: Array,
    ) -> None:
        self._state = roster.state
        self._allowed = flags(allowed)
        self._people: i64 = allowed.shape[1]
        self.blocks = blocks
        self.partners = partners
        self.kinds = numbers(kinds)
        self.block_of: list[list[int]] = [[] for _ in partners]
        for block in blocks:
            for slot in block:
                self.block_of[slot] = block
        self.open = vec[i64]([slot for slot, block in enumerate(self.block_of) if block])
        self.candidates = vec[vec[i64]]([self._candidates(slot) for slot in range(len(partners))])
        self.separators = [
            term for term in roster.terms if isinstance(term, Apart) and term.tier <= BACK_TO_BACK
        ]

    def allows(self, slot: i64, person: i64) -> bool:
        allowed: u8 = self._allowed[slot * self._people + person]
        return allowed != 0

    def is_free(self, slot: i64, diary: Diary) -> bool:
        at = diary.position(slot)
        for term in self.separators:  # noqa: SIM110 (a generator would be slower)
            if term.clashes(slot, diary, at):
                return False
        return True

    def anyone(self, slot: i64, rng: Random) -> i64:
        """Someone who may hold the slot: other than its holder, if there is anyone else."""
        candidates = self.candidates[slot]
        index = below(len(candidates), rng)
        if candidates[index] == self._state.holders[slot] and len(candidates) > 1:
            index = (index + 1 + below(len(candidates) - 1, rng)) % len(candidates)
        return candidates[index]

    def someone_free(self, slot: i64, rng: Random) -> i64:
        """As `anyone`, but with nothing that clashes, if a few draws find such a person."""
        person = self.anyone(slot, rng)
        for _ in range(DRAWS):
            if self.is_free(slot, self._state.diaries[person]):
                break
            person = self.anyone(slot, rng)
        return person

    def _candidates(self, slot: i64) -> vec[i64]:
        return vec[i64]([person for person in range(self._people) if self.allows(slot, person)])


def below(count: i64, rng: Random) -> i64:
    """`randrange` compiles to a direct call only for an i64, which a `len` is not."""
    return rng.randrange(count)
