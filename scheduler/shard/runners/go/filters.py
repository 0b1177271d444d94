"""Works out which top-level tests the user's `-run` and `-skip` leave, as testing/match.go does."""

import re
from collections.abc import Callable

PIECE = re.compile(r"\\.|\[(?:\\.|[^\]])*\]|.", re.DOTALL)
# Python reads these differently from Go: `[[:alpha:]]`, `\pL`, `\Q`, `\z` and `x{,3}`.
ONLY_IN_GO = re.compile(r"\[[^\]]*\[|\\[pPQzC]|\{,")


def name_filter(run: str, skip: str) -> Callable[[str], bool] | None:
    """Returns None if only Go can read the patterns."""
    if ONLY_IN_GO.search(run) or ONLY_IN_GO.search(skip):
        return None
    try:
        wanted, unwanted = _alternatives(run), _alternatives(skip) if skip else []
    except re.error:
        return None

    def is_run(name: str) -> bool:
        # The first alternative that matches decides. If it names subtests, only they are skipped.
        is_skipped = next((not deeper for top, deeper in unwanted if top.search(name)), False)
        return not is_skipped and any(top.search(name) for top, _ in wanted)

    return is_run


def _alternatives(pattern: str) -> list[tuple[re.Pattern[str], bool]]:
    """For `A/b|C`, the pattern of each top-level name, and whether a subtest's pattern follows."""
    alternatives, depth = [[""]], 0
    for piece in PIECE.findall(pattern):
        depth += (piece == "(") - (piece == ")")
        if piece == "|" and not depth:
            alternatives.append([""])
        elif piece == "/" and not depth:
            alternatives[-1].append("")
        else:
            alternatives[-1][-1] += piece
    return [(re.compile(levels[0], re.ASCII), len(levels) > 1) for levels in alternatives]
