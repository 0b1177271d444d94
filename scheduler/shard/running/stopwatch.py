"""Works out where one start of a runner spent the time that no report shows."""

import time
from collections import defaultdict
from math import isnan, nan
from statistics import fmean


class Stopwatch:
    def __init__(self) -> None:
        self._seconds = 0.0
        self._since: float | None = None
        self._busy: dict[str, float] = defaultdict(float)
        self._setups: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def start(self) -> None:
        self._since = self._since or time.monotonic()

    def stop(self) -> None:
        """The watch also stops while the runner waits for Evenly."""
        self._seconds, self._since = self.seconds, None

    def add(self, file: str, worker: str, seconds: float, setup: float) -> None:
        self._busy[worker] += sum(part for part in (seconds, setup) if not isnan(part))
        if not isnan(setup):
            self._setups[file][worker] += setup

    @property
    def seconds(self) -> float:
        return self._seconds + (time.monotonic() - self._since if self._since else 0.0)

    @property
    def startup(self) -> float:
        """The time that even the busiest worker did not spend on a test or a file's set-up."""
        return max(0.0, self.seconds - max(self._busy.values())) if self._busy else nan

    def setup(self, file: str) -> float:
        """Each worker that runs a part of a file repeats its set-up, so this is their mean."""
        return fmean(self._setups[file].values()) if file in self._setups else nan

    @property
    def setups(self) -> dict[str, float]:
        return {file: self.setup(file) for file in self._setups}
