"""Warnings about input that can be used."""

import warnings

from scheduler.errors import Fault, InputWarning, Place


def warn(message: str, place: Place | None = None) -> None:
    warnings.warn(InputWarning(str(Fault(message, place))), stacklevel=2)
