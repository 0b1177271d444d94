"""Finds the files whose ids change between collections, as when they hold a time or a UUID.

Machines cannot name such a test to each other, so its file is placed whole, under the file's name.
"""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from datetime import UTC, datetime
from pathlib import Path
from string import digits

from scheduler.shard.model.suite import file_of, function_of

WORD = re.compile(r"[^\W_]+")
RANDOM = re.compile(r"\b(random|secrets|[Ff]aker?)\b")
UNIX_TIME = re.compile(r"(?<![\d.])\d{10}(?!\d)")
DAY = 24 * 60 * 60

ListAgain = Callable[[list[str]], Iterable[str]]


def changing_files(
    ids: Iterable[str], root: Path, known: Container[str], list_again: ListAgain | None
) -> set[str]:
    """`known` has the ids that were also seen earlier. `list_again` gives the ids of some files."""
    cases = _cases_by_file(ids)
    new = {file: [id for id in cases[file] if id not in known] for file in cases}
    doubtful = [file for file in new if new[file] and not _in_source(new[file], root, file)]
    changing = {file for file in doubtful if file in known or _shows_the_clock(new[file])}
    if list_again and (rest := [file for file in doubtful if file not in changing]):
        again = _cases_by_file(list_again(rest))
        changing.update(file for file in rest if again[file] != cases[file])
    return changing


def _cases_by_file(ids: Iterable[str]) -> dict[str, set[str]]:
    cases = defaultdict(set)
    for id in ids:
        if _parameters(id):
            cases[file_of(id)].add(id)
    return cases


def _parameters(id: str) -> str:
    return id.removeprefix(function_of(id))


def _in_source(ids: list[str], root: Path, file: str) -> bool:
    """Whether the parameters in these ids are spelt out in the file or in a conftest above it."""
    paths = [root / file, *(root / folder / "conftest.py" for folder in Path(file).parents)]
    source = "\n".join(path.read_text("utf-8", "replace") for path in paths if path.is_file())
    if RANDOM.search(source):
        return False
    spelt = {*WORD.findall(source), "True", "False", "None"}
    if "range" in spelt:
        spelt.update(map(str, range(len(ids) + 1)))
    words = {word for id in ids for word in WORD.findall(_parameters(id))}
    # pytest numbers the values that have no text, as in `case3`.
    return all(word in spelt or _unnumbered(word, len(ids)) in spelt for word in words)


def _unnumbered(word: str, cases: int) -> str:
    name = word.rstrip(digits)
    return name if len(word) - len(name) <= len(str(cases)) else word


def _shows_the_clock(ids: list[str]) -> bool:
    """A second collection may fall in the same second or day, while another machine's does not."""
    now, text = time.time(), " ".join(map(_parameters, ids))
    dates = (f"{datetime.fromtimestamp(now + days * DAY, UTC):%Y-%m-%d}" for days in (-1, 0, 1))
    times = map(int, UNIX_TIME.findall(text))
    return any(date in text for date in dates) or any(abs(each - now) < DAY for each in times)
