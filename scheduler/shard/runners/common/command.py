"""A runner's command line. It is immutable: each method returns a changed copy."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Command:
    runner: str
    launcher: tuple[str, ...]
    """The words up to and including the runner's name, as in `uv run python -m pytest`."""
    arguments: tuple[str, ...]
    operands: tuple[str, ...]
    """The runner's own `--` and the words after it, which the runner does not read as options."""
    scratch: Path
    """A temporary folder for files that the runner reads or writes. It lasts until the run ends."""
    variables: Mapping[str, str] = field(default_factory=dict)
    scripted: bool = False
    """Whether a script starts the runner, as in `npm test`. It may add arguments of its own."""
    around: Callable[[], AbstractContextManager[object]] = nullcontext
    """Is entered before the process starts, and left after it has ended."""
    relay: Callable[[Iterable[bytes]], None] | None = None
    """If given, it reads the lines of the standard output, and shows them to the user itself."""

    @classmethod
    def split(cls, runner: str, words: Sequence[str], position: int | None, scratch: Path) -> Self:
        """`position` is the index of the runner's name, or None if a script starts the runner."""
        words = list(words)
        start = 1 if position is None else position + 1
        if program_name(words[0]) == "npm" and "--" not in words:
            words.append("--")  # npm takes every option before `--` for itself.
        if "--" in words[start:] and (position is None or _ends_launcher(words, start)):
            start = words.index("--", start) + 1
        end = words.index("--", start) if "--" in words[start:] else len(words)
        parts = tuple(words[:start]), tuple(words[start:end]), tuple(words[end:])
        return cls(runner, *parts, scratch, scripted=position is None)

    @property
    def words(self) -> tuple[str, ...]:
        return self.launcher + self.arguments + self.operands

    @property
    def listing_file(self) -> Path:
        return self.scratch / "listing.json"

    @property
    def report_list(self) -> Path:
        """The file where a hook notes each report's path. Only the runner knows those paths."""
        return self.scratch / "reports.txt"

    @property
    def address_file(self) -> Path:
        """The file that tells a hook how to reach Evenly."""
        return self.scratch / "address.json"

    def __str__(self) -> str:
        return shlex.join(self.words)

    def has(self, *options: str) -> bool:
        return any(word.partition("=")[0] in options for word in self.arguments)

    def value(self, *options: str) -> str | None:
        """The last value given to an option, under any of its names."""
        values = take_option(self.arguments, options)[0]
        return values[-1] if values else None

    def count(self, *options: str) -> int | None:
        """An option's whole number. It is None for `50%` and `auto`, which vary by machine."""
        value = self.value(*options) or ""
        return int(value) or None if value.isdecimal() else None

    def plus(self, *arguments: str, **variables: str) -> "Command":
        merged = {**self.variables, **variables}
        return replace(self, arguments=self.arguments + arguments, variables=merged)

    def without(self, *options: str) -> "Command":
        """Drops options that take one value."""
        return replace(self, arguments=take_option(self.arguments, options)[1])

    def appending_to(self, variable: str, value: str, separator: str) -> "Command":
        """Adds to a variable such as PYTHONPATH, after what the user has put there."""
        current = {**os.environ, **self.variables}.get(variable)
        return self.plus(**{variable: f"{current}{separator}{value}" if current else value})

    def save_selection(self, selection: object) -> Path:
        """Writes JSON for a hook to read, because a file holds more ids than a command line."""
        path = self.scratch / "selection.json"
        path.write_text(json.dumps(selection))
        return path

    def with_node_preload(self, hook: Path) -> "Command":
        """Makes Node load a module before the runner."""
        option = f"--require {json.dumps(str(hook), ensure_ascii=False)}"
        return self.appending_to("NODE_OPTIONS", option, " ")

    def noting_node_reports(self) -> "Command":
        """Makes a runner that is a Node program fill in `report_list`."""
        settings = {"runner": self.runner, "list": str(self.report_list)}
        hooked = self.with_node_preload(Path(__file__).with_name("node_hook.cjs"))
        return hooked.plus(EVENLY_REPORTS=json.dumps(settings))


def program_name(word: str) -> str:
    """`jest` for `jest@30`, `node_modules/jest/bin/jest.js` and `bin\\jest.cmd`."""
    name = re.split(r"[/\\]", word)[-1].lower()
    return re.sub(r"(@.*|-3|\.(exe|cmd|[cm]?js))$", "", name)


def take_option(words: Sequence[str], names: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
    """The values in `--name V`, `--name=V` and `-nV`, and the words that remain."""
    values, rest = [], []
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.partition("=")
        if name in names:
            values.append(value if equals else next(remaining, ""))
        elif word[:2] in names:
            values.append(word[2:])
        else:
            rest.append(word)
    return values, tuple(rest)


def _ends_launcher(words: Sequence[str], start: int) -> bool:
    """Whether the first `--` after the runner's name is npm's, as in `npm exec jest -- --ci`."""
    return program_name(words[0]) == "npm" and "--" not in words[:start]
