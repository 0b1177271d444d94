"""Puts the ids of a batch where the command has `{}` or `{,}`."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from scheduler.errors import InputError
from scheduler.shard.model.placeholders import WORD
from scheduler.shard.model.suite import Suite
from scheduler.shard.runners.common.adapter import Adapter, Batch
from scheduler.shard.runners.common.command import Command
from scheduler.shard.runners.common.process import LONGEST_LINE
from scheduler.shard.runners.other.locations import possible_reports


class Other(Adapter):
    reports_tell_outcomes = True

    def __init__(self, command: Command, suite: Suite) -> None:
        super().__init__(command)
        self.suite = suite
        self.places = [place for word in command.arguments if (place := WORD.fullmatch(word))]
        if WORD.fullmatch(command.launcher[0]):
            raise InputError("The command must start with a program, not with a placeholder.")
        # Every id is checked, not only the share's, so that all machines give the same answer.
        for place in self.places:
            _check(place, suite.listed)

    def list_tests(self) -> Suite:
        return self.suite

    def select(self, batch: Batch) -> list[Command]:
        return [
            replace(self.command, arguments=tuple(self._filled(ids)))
            for ids in self._lines(batch.tests)
        ]

    def report_files(self) -> list[Path]:
        return list(possible_reports(self.command))

    def _filled(self, ids: Sequence[str]) -> Iterator[str]:
        """A word with `{}` is repeated for each id, as Gradle needs for `--tests={}`."""
        for word in self.command.arguments:
            if place := WORD.fullmatch(word):
                values = [_spelt(id, place) for id in ids]
                for value in [",".join(values)] if place["comma"] else values:
                    yield place["before"] + value + place["after"]
            else:
                yield word

    def _lines(self, tests: Sequence[str]) -> list[list[str]]:
        """The ids, cut into parts that each fit on one command line."""
        lines: list[list[str]] = []
        room = 0
        for id in tests:
            size = sum(len(os.fsencode(place[0] + id)) for place in self.places)
            if size > room:
                lines.append([])
                room = LONGEST_LINE
            lines[-1].append(id)
            room -= size
        return lines


def _spelt(id: str, place: re.Match[str]) -> str:
    """`./` stops a file's name from being read as an option."""
    return f"./{id}" if id.startswith("-") and not place["before"] else id


def _check(place: re.Match[str], ids: Sequence[str]) -> None:
    if re.search(r"\s", place[0]):
        raise InputError(
            f"The placeholder in {place[0]!r} is inside a script, where an id would be read as "
            "code. Pass the ids as arguments, as in: sh -c 'mocha \"$@\"' sh {}"
        )
    for id in ids:
        if _spelt(id, place) != id and not os.path.lexists(id.partition("::")[0]):
            fault = "starts with `-`, so it would be read as an option. Write --option={}, or"
        elif place["comma"] and "," in id:
            fault = "holds a comma, so {,} would make it two ids. Use {}, or"
        elif "\0" in id:
            fault = "holds a null character, which no command can be given. Check the list, or"
        else:
            continue
        raise InputError(f"The id {id!r} {fault} rename the test.")
