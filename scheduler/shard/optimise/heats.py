"""The rounds of a search: how long each runs and how hot it starts."""

from typing import NamedTuple

from scheduler.shard.optimise.instance import Instance


class Round(NamedTuple):
    share: float
    """Of the budget."""
    heat: float
    """The first temperature, as a share of the gap to the bound."""


# Easy instances end in a short round. No one heat suits all the hard ones, so they take turns.
FIRST = Round(0.01, 0.03)
EARLY = (FIRST, Round(0.02, 0.3), Round(0.03, 0.03), Round(0.04, 0.1))
# A packing round is cold whatever the gap: its heat is a share of what one grain's overrun costs.
PACK = Round(0.125, 0.45)
# A round that leaves one machine late gains nothing, and to mend hundreds takes a long one.
LONG_COLD = Round(0.25, 0.03)


def late(instance: Instance) -> tuple[Round, ...]:
    """The rounds that follow the early ones in a full search."""
    if instance.is_packing:
        return PACK, Round(0.15, 1.0), PACK, LONG_COLD, PACK, Round(0.2, 2.0), PACK
    if instance.is_plain:
        return Round(0.1, 1.0), Round(0.2, 2.0), Round(0.15, 0.1), Round(0.2, 0.8), LONG_COLD
    return (
        Round(0.1, 1.0),
        Round(0.1, 0.02),
        Round(0.2, 2.0),
        Round(0.15, 0.1),
        Round(0.2, 0.8),
        Round(0.15, 0.03),
    )
