"""Finds the tests in a `_test.go` file by reading it, which takes far less time than compiling it.

Go also finds them in the source, by their names. Only a top-level function has a name after `func`,
so it is enough to step over comments and literals.
"""

import re
from collections.abc import Iterator

LITERAL = r"""`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
COMMENT = r"//.*|/\*[\s\S]*?\*/"
FUNCTION = re.compile(
    rf"{COMMENT}|{LITERAL}|\bfunc\s+(?P<name>(?P<kind>Test|Fuzz|Example)\w*)\s*\((?P<takes>[^)]*)\)"
)
BODY_PART = re.compile(rf"(?P<comment>(?m:^[ \t]*//.*\n)+|{COMMENT})|{LITERAL}|(?P<brace>[{{}}])")
OUTPUT = re.compile(r"(?:\s*(?://|/\*))+\s*(?:unordered )?output:", re.IGNORECASE)


def functions(source: str) -> Iterator[tuple[str, bool]]:
    """Each function that is named like a test, fuzz test or example, and whether Go runs it."""
    for found in FUNCTION.finditer(source):
        name, kind, takes = found.group("name", "kind", "takes")
        if not name or name.removeprefix(kind)[:1].islower():
            continue
        if kind == "Example":
            yield name, not takes.strip() and bool(OUTPUT.match(_last_comment(source, found.end())))
        else:
            yield name, name != "TestMain" or bool(re.search(r"\bT\b", takes))


def _last_comment(source: str, start: int) -> str:
    """An example is run only if the last comment in its body gives the output."""
    comment, depth = "", 0
    for part in BODY_PART.finditer(source, start):
        if part["brace"]:
            depth += 1 if part["brace"] == "{" else -1
            if not depth:
                break
        elif part["comment"] and depth:
            comment = part["comment"]
    return comment
