"""JSON files, told apart by their shape."""

import json
from collections.abc import Callable
from typing import Any

from scheduler.errors import InputError
from scheduler.shard.read import jest, peers, playwright, rspec
from scheduler.shard.read.observation import NotTimingsError, Observation

Formats = dict[str, tuple[Callable[[Any], bool], Callable[[Any], list[Observation]]]]

REPORTS: Formats = {
    "a Playwright report": (playwright.recognises, playwright.read),
    "a Jest or Vitest report": (jest.recognises, jest.read),
    "an RSpec report": (rspec.recognises, rspec.read),
}
TIMING_FILES: Formats = {
    "cypress-split's timings": (peers.is_cypress_split, peers.cypress_split),
    "cypress-parallel's weights": (peers.is_cypress_parallel, peers.cypress_parallel),
    "pytest-split's or Knapsack's timings": (peers.is_seconds_by_test, peers.seconds_by_test),
}


def read_json(text: str, formats: Formats) -> list[Observation]:
    try:
        document = json.loads(text)
    except RecursionError:
        raise InputError("This JSON is nested far deeper than any report. Check it.") from None
    except ValueError as error:
        raise InputError(f"This JSON is cut short or damaged ({error}). Write it again.") from None
    for name, (recognises, read) in formats.items():
        if recognises(document):
            try:
                return read(document)
            except InputError:
                raise
            except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
                message = f"This looks like {name}, but a part is missing or changed ({error})."
                raise InputError(f"{message} Write it again.") from None
    raise NotTimingsError(f"This JSON holds no timings. Give {'; '.join(formats)}; or a CSV.")
