"""A state of whole numbers whose best version is cheap to keep."""

from collections.abc import Sequence
from typing import final

from librt.vecs import vec
from mypy_extensions import i64


@final
class Assignment:
    """A value for each item. `keep` costs the items changed since the last one, not all items."""

    def __init__(self, values: Sequence[int]) -> None:
        self.values = vec[i64](values)
        self._kept = vec[i64](values)
        self._is_changed = vec[i64]([0] * len(values))
        self._changed = vec[i64]([0] * len(values))
        self._changes: i64 = 0

    def assign(self, item: i64, value: i64) -> None:
        self.values[item] = value
        if not self._is_changed[item]:
            self._is_changed[item] = 1
            self._changed[self._changes] = item
            self._changes += 1

    def keep(self) -> None:
        for index in range(self._changes):
            item = self._changed[index]
            self._kept[item] = self.values[item]
            self._is_changed[item] = 0
        self._changes = 0

    def kept(self) -> list[int]:
        return [value for value in self._kept]  # noqa: C416
