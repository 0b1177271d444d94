"""JSON files, told apart by their shape."""

import json

from scheduler.errors import InputError
from scheduler.shard.read import jest, peers, playwright, rspec
from scheduler.shard.read.observation import NotTimingsError, Observation

FORMATS = {
    "a Playwright report": (playwright.recognises, playwright.read),
    "a Jest or Vitest report": (jest.recognises, jest.read),
    "an RSpec report": (rspec.recognises, rspec.read),
    "cypress-split's timings": (peers.is_cypress_split, peers.cypress_split),
    "cypress-parallel's weights": (peers.is_cypress_parallel, peers.cypress_parallel),
    "pytest-split's or Knapsack's timings": (peers.is_seconds_by_test, peers.seconds_by_test),
}


def read_json(text: str) -> list[Observation]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This JSON is cut short or damaged ({error}). Write it again.") from None
    for name, (recognises, read) in FORMATS.items():
        if recognises(document):
            try:
                return read(document)
            except InputError:
                raise
            except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
                message = f"This looks like {name}, but a part is missing or changed ({error})."
                raise InputError(f"{message} Write it again.") from None
    raise NotTimingsError(f"This JSON holds no timings. Give {'; '.join(FORMATS)}; or a CSV.")
