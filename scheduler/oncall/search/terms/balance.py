"""How far each person's load in one measure is from their fair share."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from scheduler.oncall.search.arrays import Array, flags, numbers, real, zeros
from scheduler.oncall.search.state import Diary, State
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.tiers import FINISH, POLISH

# Being a slot off one's share, squared, costs as much as this many turns with no break between.
DRIFT: Final = 2.0 * POLISH
# From this far off, in slots, one slot more or fewer brings a person half a slot closer.
REACH: Final = 0.75
CLOCK_CHANGE: Final = 3600


@final
class Balance(Term):
    """A load costs a little beyond `REACH` of its aim, and a lot from a whole slot off its target.

    Both costs rise by the half slot, so that an odd hour outranks no wish; the exact distance from
    the target costs in FINISH. `seconds` has a row for each slot, and `columns` says which column
    holds for each person. Their slots are `typical` seconds long, a whole one the `longest`.
    """

    def __init__(
        self,
        seconds: Array,
        columns: Array,
        targets: Array,
        aims: Array,
        typical: Array,
        longest: Array,
        gravity: i64,
    ) -> None:
        super().__init__()
        self._seconds, self._columns = numbers(seconds), numbers(columns)
        self._width: i64 = seconds.shape[1]
        self._counts = flags(seconds.any(axis=1))
        self._slots: list[int] = seconds.any(axis=1).nonzero()[0].tolist()
        self._targets = numbers(targets)
        self._low = numbers(aims - REACH * typical)
        self._high = numbers((aims + REACH * typical).clip(0))
        self._typical, self._longest, self._gravity = numbers(typical), numbers(longest), gravity
        self._scale = vec[float]([DRIFT / real(slot * slot) for slot in self._typical])
        self._loads = zeros(len(targets))
        self._misses, self._drifts = zeros(len(targets)), zeros(len(targets))

    def begin(self, state: State) -> None:
        for person in range(len(self._loads)):
            self._carry(state, person, 0)

    def concerns(self, slot: i64) -> bool:
        return self._counts[slot] != 0

    def update(self, state: State, slot: i64, diary: Diary, at: i64, sign: i64) -> None:
        seconds = self._seconds[slot * self._width + self._columns[diary.person]]
        self._carry(state, diary.person, self._loads[diary.person] + sign * seconds)

    def flaws(self, state: State) -> list[Flaw]:
        found = []
        for person in range(len(self._loads)):
            if not self._misses[person]:
                continue
            if self._loads[person] < self._targets[person]:
                found.append(Flaw(self._slots, person, lacks=True))
            else:
                held = [slot for slot in state.diaries[person].held() if self._counts[slot]]
                found.append(Flaw(held, person))
        return found

    def _carry(self, state: State, person: i64, load: i64) -> None:
        self._loads[person] = load
        off, longest = load - self._targets[person], self._longest[person]
        outside = load - self._high[person] if off > 0 else self._low[person] - load
        beyond = (off if off > 0 else -off) - longest + 1
        if outside > 0:
            beyond += CLOCK_CHANGE  # The short slot of spring is still a whole one.
        miss = _steps(outside, self._typical[person]) + self._gravity * _steps(beyond, longest)
        if miss != self._misses[person]:
            self.charge(state, person, miss - self._misses[person])
            self._misses[person] = miss

        drift: i64 = int(real(off) * real(off) * self._scale[person])
        state.costs[FINISH] += drift - self._drifts[person]
        self._drifts[person] = drift


def _steps(excess: i64, slot: i64) -> i64:
    """1, 3, 6 and so on for each half slot begun, so that an excess is best shared out."""
    if excess <= 0:
        return 0
    halves = (2 * excess - 1) // slot + 1
    return halves * (halves + 1) >> 1
