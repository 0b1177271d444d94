"""How a long search tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the fraction done, from 0 to 1."""
