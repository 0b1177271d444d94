"""The random generator that a neighbour function gets."""

from itertools import chain
from typing import Any

import numpy as np
from librt.random import Random

PLAIN = (int, float)


class QuickGenerator(np.random.Generator):
    """A NumPy generator that is quick to draw one plain number, which is what neighbours do.

    NumPy's own methods are made for arrays, and spend longer on checking their arguments than
    a whole step of annealing takes. Every other kind of draw goes to them.
    """

    def __init__(self, bit_generator: np.random.BitGenerator) -> None:
        super().__init__(bit_generator)
        arrays = np.random.Generator(bit_generator)
        scalars = Random(int(arrays.integers(2**63)))
        normals = chain.from_iterable(iter(lambda: arrays.standard_normal(256).tolist(), None))
        self._random, self._randrange = scalars.random, scalars.randrange
        self._normal = normals.__next__

    def random(self, size: Any = None, dtype: Any = None, out: Any = None) -> Any:
        if size is None and dtype is None and out is None:
            return self._random()
        return super().random(size, dtype or np.float64, out)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        if size is None and type(low) in PLAIN and type(high) in PLAIN and low <= high:
            return low + (high - low) * self._random()
        return super().uniform(low, high, size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        if size is None and type(loc) in PLAIN and type(scale) in PLAIN and scale >= 0:
            return loc + scale * self._normal()
        return super().normal(loc, scale, size)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = None,
        endpoint: bool = False,
    ) -> Any:
        if size is None and dtype is None and not endpoint and type(low) is int:
            if high is None and 0 < low < 2**63:
                return self._randrange(low)
            if type(high) is int and -(2**63) <= low < high < 2**63:
                return self._randrange(low, high)
        return super().integers(low, high, size, dtype or np.int64, endpoint)
