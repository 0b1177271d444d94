"""Lengths of time as people and tools write them: 92, 1m 32s, 00:01:32, 950ms."""

import re

from scheduler.errors import InputError
from scheduler.inputs.numbers import SPACER, half_width, parse_number

SECONDS_IN = {
    name: seconds
    for seconds, names in {
        1e-9: "ns nanosecond nanoseconds",
        1e-6: "us μs microsecond microseconds",
        1e-3: "ms msec msecs millis millisecond milliseconds",
        1.0: "s sec secs second seconds",
        60.0: "m min mins minute minutes",
        3600.0: "h hr hrs hour hours",
        86400.0: "d day days",
        604800.0: "w wk wks week weeks",
    }.items()
    for name in names.split()
}
LONGEST = 100 * 365 * SECONDS_IN["d"]

NUMBER = re.compile(r"[0-9.,]++(?:e[-+]?[0-9]++)?")
NEGATIVE = re.compile(r"[-\N{MINUS SIGN}]\s*[0-9.,]")
PART = re.compile(rf"({NUMBER.pattern})\s*+([^\W\d_]++)[.,]?\s*+")
CLOCK = re.compile(r"(?:([0-9]+):(?=[0-5]?[0-9]:))?([0-9]+):([0-5][0-9](?:[.,][0-9]+)?)")


class DurationRangeError(InputError):
    """A duration that is well written, but negative or too long."""


def parse_duration(text: str, unit: float | None = 1.0, mark: str | None = None) -> float:
    """Seconds. A bare number counts in `unit` seconds, and is refused if that is None.

    01:32 means minutes and seconds. `mark` is the decimal mark.
    """
    spelt = SPACER.sub("", half_width(text).strip().casefold()).removeprefix("+")
    if NEGATIVE.match(spelt):
        raise DurationRangeError(f"{text!r} is negative. A duration is zero or more.")
    if NUMBER.fullmatch(spelt):
        if unit is None:
            raise InputError(f"{text!r} has no unit. Write it like 90s, 10m, 12h, 2d or 4w.")
        seconds = parse_number(spelt, mark) * unit
    else:
        seconds = _sum_of_parts(spelt.removeprefix("pt"), mark, text)  # ISO 8601: PT1M32S
    if seconds > LONGEST:
        raise DurationRangeError(f"{text!r} is over a hundred years. Check the value and its unit.")
    return seconds


def unit_in(header: str) -> float | None:
    """The unit that a header such as `Duration (ms)` or `durationInMs` names, in seconds."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold())
    return next((SECONDS_IN[word] for word in reversed(words) if word in SECONDS_IN), None)


def _sum_of_parts(spelt: str, mark: str | None, text: str) -> float:
    total, at = 0.0, 0
    while (part := PART.match(spelt, at)) and part[2] in SECONDS_IN:
        total += parse_number(part[1], mark) * SECONDS_IN[part[2]]
        at = part.end()
    if clock := CLOCK.fullmatch(spelt, at):
        hours, minutes, seconds = (float(field.replace(",", ".")) for field in clock.groups("0"))
        return total + 3600 * hours + 60 * minutes + seconds
    if not spelt or at < len(spelt):
        raise InputError(f"{text!r} is not a duration. Write it like 92s, 1m 32s, 950ms or 12h.")
    return total
