"""What a pager would do."""

from collections import defaultdict

from scheduler.oncall.encode import Encoding
from scheduler.oncall.search.state import NOBODY


def round_robin(encoding: Encoding) -> list[int]:
    """Each role of each shift goes round the team in order, tied slots together.

    It passes over whoever may not hold the slot or is on call already, and knows no other rule.
    """
    grid = encoding.grid
    holders: list[int] = grid.holders.tolist()
    starts, ends = grid.starts.tolist(), grid.ends.tolist()
    people = len(grid.names)
    diaries: list[list[int]] = [[] for _ in range(people)]
    next_up: dict[object, int] = defaultdict(lambda: len(next_up) * people // _rounds(encoding))

    def is_free(person: int, block: list[int]) -> bool:
        recent = diaries[person] = [row for row in diaries[person] if ends[row] > starts[block[0]]]
        return not any(starts[a] < ends[b] and starts[b] < ends[a] for a in recent for b in block)

    for block in encoding.blocks:
        slot, allowed = grid.slots[block[0]], encoding.allowed_whole[block[0]]
        queue = slot.rotation, slot.shift, slot.role
        in_turn = ((next_up[queue] + step) % people for step in range(people))
        holder = next((p for p in in_turn if allowed[p] and is_free(p, block)), NOBODY)
        if holder != NOBODY:
            next_up[queue] = holder + 1
            diaries[holder] += block
        for row in block:
            holders[row] = holder
    return holders


def _rounds(encoding: Encoding) -> int:
    """How many queues there are. They start spread round the team, as a careful lead would."""
    return sum(len(r.roles) * len(r.shifts) for r in encoding.grid.team.rotations)
