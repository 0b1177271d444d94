"""How far each person's load in one measure is from their fair share."""

from typing import Final, final

from mypy_extensions import i64

from scheduler.oncall.search.arrays import Array, flags, numbers, zeros
from scheduler.oncall.search.state import Diary, State
from scheduler.oncall.search.term import Flaw, Term
from scheduler.oncall.search.tiers import FINISH, POLISH

# Being a slot off one's share, squared, costs as much as this many turns with no break between.
DRIFT: Final = 2.0 * POLISH
WHOLE_SLOT: Final = 7


@final
class Balance(Term):
    """A load costs 1 outside `low` to `high`, and much more from a whole `unit` off its target.

    That cost rises in steps, so that an odd hour outranks no wish; the exact distance from the
    target costs in FINISH. `seconds` has a row for each slot, and `columns` says which column
    holds for each person.
    """

    def __init__(
        self, seconds: Array, columns: Array, targets: Array, low: Array, high: Array, unit: i64
    ) -> None:
        super().__init__()
        self._seconds, self._columns = numbers(seconds), numbers(columns)
        self._width: i64 = seconds.shape[1]
        self._counts = flags(seconds.any(axis=1))
        self._slots: list[int] = seconds.any(axis=1).nonzero()[0].tolist()
        self._targets, self._low, self._high = numbers(targets), numbers(low), numbers(high)
        self._unit = unit
        self._scale = DRIFT / float(unit * unit)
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
            if self._loads[person] < self._low[person]:
                found.append(Flaw(self._slots, person, lacks=True))
            elif self._loads[person] > self._high[person]:
                held = [slot for slot in state.diaries[person].held() if self._counts[slot]]
                found.append(Flaw(held, person))
        return found

    def _carry(self, state: State, person: i64, load: i64) -> None:
        self._loads[person] = load
        off = load - self._targets[person]
        miss: i64 = 0 if self._low[person] <= load <= self._high[person] else 1
        beyond = (off if off > 0 else -off) - self._unit
        if beyond >= 0:
            halves = 2 * beyond // self._unit + 1
            miss += WHOLE_SLOT * (halves * (halves + 1) >> 1)
        if miss != self._misses[person]:
            self.charge(state, person, miss - self._misses[person])
            self._misses[person] = miss

        drift = i64(float(off) * float(off) * self._scale)
        state.costs[FINISH] += drift - self._drifts[person]
        self._drifts[person] = drift
