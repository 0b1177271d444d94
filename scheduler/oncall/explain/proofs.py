"""Arguments, each short enough to check by hand, that no schedule can exist."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from reports import counted, listed
from scheduler.oncall.encode import Encoding
from scheduler.oncall.rules.clause import Clause
from scheduler.oncall.search.terms.apart import Apart
from scheduler.oncall.search.terms.barred import Barred
from scheduler.oncall.search.tiers import HARD

FLAWS_STUDIED = 8
NEIGHBOURS = 60


def proofs(encoding: Encoding, most: int = 5) -> tuple[str, ...]:
    """The simplest kind that there is. The roster holds the nearest schedule found."""
    hard = [clause for clause in encoding.clauses if clause.term.tier == HARD]
    counts = (proof for clause in hard for proof in clause.proofs(encoding.allowed_whole))
    for kind in _untakeable(encoding, hard), _ties(encoding, hard), counts, _crowds(encoding, hard):
        if found := tuple(islice(kind, most)):
            return found
    return ()


def _untakeable(encoding: Encoding, hard: list[Clause]) -> Iterator[str]:
    grid = encoding.grid
    for row in np.flatnonzero(grid.judged & ~encoding.allowed.any(axis=1)).tolist():
        reasons, left = [], list(range(len(grid.names)))
        for clause in hard:
            term = clause.term
            if isinstance(term, Barred) and (barred := [p for p in left if term.bars(row, p)]):
                reasons.append(clause.tell_barred([grid.names[person] for person in barred]))
                left = [person for person in left if person not in barred]
        yield f"Nobody can take {grid.label(row)}: {'; '.join(reasons)}."


def _ties(encoding: Encoding, hard: list[Clause]) -> Iterator[str]:
    """Slots that must go to one person, and cannot."""
    grid = encoding.grid
    for block in encoding.blocks:
        if not encoding.allowed_whole[block[0]].any():
            slots = listed(map(grid.label, block))
            yield f"A link or `same_person` ties {slots} to one person, and nobody can hold it all."
            continue
        for early, late in combinations(block[:NEIGHBOURS], 2):
            if clause := _parting(hard, early, late):
                slots = f"{grid.label(early)} and {grid.label(late)}"
                yield f"A link or `same_person` ties {slots}, which {clause.title} keeps apart."
                break


def _crowds(encoding: Encoding, hard: list[Clause]) -> Iterator[str]:
    """Slots that all clash with each other, and that fewer people can take than there are slots."""
    grid, allowed = encoding.grid, encoding.allowed_whole
    told: set[int] = set()
    flawed = sorted({flaw.slots[-1] for flaw in encoding.roster.flaws(HARD)})
    for flawed_row in flawed[:FLAWS_STUDIED]:
        near = range(max(flawed_row - NEIGHBOURS, 0), min(flawed_row + NEIGHBOURS, len(grid)))
        rows = [row for row in near if grid.judged[row]]
        parted = {
            pair: clause for pair in combinations(rows, 2) if (clause := _parting(hard, *pair))
        }
        for index in range(len(rows)):
            clique: list[int] = []
            for row in rows[index:]:
                if all((earlier, row) in parted for earlier in clique):
                    clique.append(row)
            crowd = _too_few({row: np.flatnonzero(allowed[row]).tolist() for row in clique})
            if crowd and told.isdisjoint(crowd):
                told.update(crowd)
                rules = dict.fromkeys(parted[pair].title for pair in combinations(crowd, 2))
                people = [grid.names[p] for p in np.flatnonzero(allowed[crowd].any(axis=0))]
                yield (
                    f"By {listed(rules)}, {listed(map(grid.label, crowd))} need "
                    f"{counted(len(crowd), 'person', 'people')}, but only {listed(people)} "
                    "can take any of them."
                )


def _too_few(candidates: dict[int, list[int]]) -> list[int]:
    """Rows with fewer candidates between them than their number, if any (Hall's theorem)."""
    row_of: dict[int, int] = {}

    def place(row: int, seen: set[int]) -> bool:
        for person in candidates[row]:
            if person not in seen:
                seen.add(person)
                if person not in row_of or place(row_of[person], seen):
                    row_of[person] = row
                    return True
        return False

    for row in candidates:
        if not place(row, seen := set[int]()):
            return sorted([row, *(row_of[person] for person in seen)])
    return []


def _parting(hard: list[Clause], early: int, late: int) -> Clause | None:
    """A clause under which nobody may hold both rows."""
    for clause in hard:
        if isinstance(term := clause.term, Apart) and term.parts_for_everyone(early, late):
            return clause
    return None
