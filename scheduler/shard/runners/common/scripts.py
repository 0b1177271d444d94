"""Reads the scripts in package.json, to see which programs a command such as `npm test` runs."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import filter as matching
from itertools import groupby
from pathlib import Path

from scheduler.shard.runners.common.command import program_name, take_option

MANAGERS = {"npm", "pnpm", "yarn", "bun"}
MULTI_RUNNERS = {"npm-run-all", "run-s", "run-p"}
"""Programs whose arguments are patterns for the names of scripts."""
FOLDER_OPTIONS = ("--prefix", "--dir", "--cwd", "-C")
WORKSPACE_OPTIONS = {"-w", "--workspace", "--workspaces", "-r", "--recursive", "--filter", "-F"}
OPERATORS = "();&|"


def script_commands(words: Sequence[str]) -> Iterator[list[str]]:
    """The commands in the script that these words run, and in the scripts that it runs in turn."""
    own = words[: words.index("--")] if "--" in words else words
    if not WORKSPACE_OPTIONS.isdisjoint(word.partition("=")[0] for word in own):
        return  # The script is another package's.
    folders, rest = take_option(own, FOLDER_OPTIONS)
    scripts = _read_scripts(Path(*folders[-1:]))
    waiting = list(_scripts_run_by(rest, scripts))
    while waiting:
        # A script is read once, so scripts that call each other do not loop.
        for command in _commands(scripts.pop(waiting.pop(), "")):
            yield command
            waiting.extend(_scripts_run_by(command, scripts))


def _read_scripts(folder: Path) -> dict[str, str]:
    """A package manager uses the nearest package.json, and itself reports one that is broken."""
    for parent in (folder.resolve(), *folder.resolve().parents):
        if (file := parent / "package.json").is_file():
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                scripts = json.loads(file.read_bytes())["scripts"]
                return {name: str(text) for name, text in scripts.items()}
            break
    return {}


def _scripts_run_by(words: Sequence[str], scripts: Mapping[str, str]) -> Iterable[str]:
    for position, program in enumerate(map(program_name, words)):
        names = [word for word in words[position + 1 :] if not word.startswith("-")]
        if program in MULTI_RUNNERS:
            return [script for pattern in names for script in matching(scripts, pattern)]
        if program in MANAGERS:
            name = next((each for each in names if each not in ("run", "run-script")), "")
            if pattern := re.fullmatch("/(.+)/", name):  # pnpm runs every script that matches.
                with suppress(re.error):
                    return [script for script in scripts if re.search(pattern[1], script)]
            name = "test" if name == "t" and name not in scripts else name
            return [f"pre{name}", name, f"post{name}"]
    return []


def _commands(script: str) -> list[list[str]]:
    words = shlex.shlex(script, posix=True, punctuation_chars=OPERATORS)
    words.whitespace_split = True
    try:
        parts = groupby(words, lambda word: not word.strip(OPERATORS))
        return [list(command) for is_operator, command in parts if not is_operator]
    except ValueError:  # A quotation mark is not closed.
        return []
