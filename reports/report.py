"""What every format draws from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Section:
    """A sheet of the workbook, or a part of the page."""

    title: str
    table: pd.DataFrame
    note: str = ""
    brief: int = 0
    """How many rows the terminal shows."""


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    summary: tuple[str, ...]
    """Plain sentences, the most important first."""
    sections: tuple[Section, ...]
    data: pd.DataFrame
    """The one table that a CSV file holds."""
    figures: Mapping[str, object] = field(default_factory=dict)
    """The summary for scripts, ready for JSON."""
