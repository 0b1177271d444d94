"""The order of priorities. No gain in a tier makes up for a loss in one above it."""

from typing import Final

HARD: Final = 0
BACK_TO_BACK: Final = 1
CHANGES: Final = 2  # Slots that a repair changes, beyond those that it is allowed.
UNFAIR: Final = 3  # Loads outside their fair range.
CHURN: Final = 4  # Slots that a repair changes, so that none changes for anything below.
WISHES: Final = 5
SPREAD: Final = 6  # The squares of each person's unmet wishes.
FINISH: Final = 7  # Turns too close together, and what is left of unevenness within the ranges.
TIERS: Final = 8

WISH: Final = 100
"""What a wish costs, or a rule of weight 1."""

POLISH: Final = 4096
"""What it costs in FINISH for a turn to follow straight on the last."""
