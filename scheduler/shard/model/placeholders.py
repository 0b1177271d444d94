"""The placeholders that show where the ids go in a command that Evenly has no adapter for."""

import re
from collections.abc import Iterable

# A word that has other braces too is JSON or code, in which `{}` is an empty object.
WORD = re.compile(r"(?P<before>[^{}]*)\{(?P<comma>,?)\}(?P<after>[^{}]*)")


def has_placeholder(words: Iterable[str]) -> bool:
    return any(map(WORD.fullmatch, words))
