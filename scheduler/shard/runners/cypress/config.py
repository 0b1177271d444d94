"""Finds Cypress's specs and reports without running its configuration, which is a program.

A wrong guess at `specPattern` would skip specs, so the pattern must be written as plain text. A
missed exclusion does no harm, because Cypress also applies it to the specs that it is given.
"""

import os
import re
from pathlib import Path

from scheduler.inputs.files import read_text
from scheduler.shard.runners.common.command import Command

DEFAULTS = {
    ("e2e", "specPattern"): ["cypress/e2e/**/*.cy.{js,jsx,ts,tsx}"],
    ("e2e", "excludeSpecPattern"): ["**/*.hot-update.js"],
    ("component", "specPattern"): ["**/*.cy.{js,jsx,ts,tsx}"],
    ("component", "excludeSpecPattern"): ["**/__snapshots__/*", "**/__image_snapshots__/*"],
}
STRING = r"""'[^'\\\n]*'|"[^"\\\n]*"|`[^`\\$]*`"""
LITERAL = rf"""['"]?\s*:\s*((?:{STRING})|\[(?:\s|,|{STRING})*\])\s*[,}}]"""
SECTION = r"""\b(e2e|component)['"]?\s*:\s*\{"""


def included(command: Command, project: Path) -> list[str] | None:
    """The globs of the specs, from the project's folder, or None if they would be a guess."""
    return _configured(command, project, _kind(command), "specPattern")


def excluded(command: Command, project: Path) -> list[str]:
    """A component run leaves out the end-to-end specs too."""
    patterns = _configured(command, project, _kind(command), "excludeSpecPattern") or []
    if _kind(command) == "e2e":
        return patterns
    return patterns + (_configured(command, project, "e2e", "specPattern") or [])


def junit_globs(command: Command, project: Path) -> list[str]:
    """The names that `mochaFile` may give to reports, with `*` for each part that is computed."""
    options = command.value("--reporter-options", "-o") or ""
    settings = [options, _source(command, project)]
    if multi := re.search(r"""configFile['"]?\s*[:=]\s*['"]?([^'",]+)""", " ".join(settings)):
        path = project / multi[1].strip()  # cypress-multi-reporters has a file of its own.
        settings.append(read_text(path) if path.is_file() else "")
    quoted = re.findall(r"""mochaFile['"]?\s*:\s*(['"`])(.*?)\1""", " ".join(settings))
    names = [name for _, name in quoted] + re.findall(r"mochaFile=([^,]+)", options)
    names.append(os.environ.get("MOCHA_FILE") or "test-results.xml")
    return [re.sub(r"\[\w+\]|\$\{.*?\}", "*", name) for name in names]


def split_globs(text: str) -> list[str]:
    """Splits at the commas that are outside braces."""
    return [glob.strip() for glob in re.findall(r"(?:\{[^}]*\}|[^,])+", text)]


def _kind(command: Command) -> str:
    return "component" if command.has("--component") else "e2e"


def _configured(command: Command, project: Path, kind: str, key: str) -> list[str] | None:
    variables = {name.replace("_", "").lower() for name in os.environ}
    if f"cypress{key.lower()}" in variables or key in (command.value("--config", "-c") or ""):
        return None
    source = _source(command, project)
    sections = re.split(SECTION, source)
    own = "".join(
        text for name, text in zip(sections[1::2], sections[2::2], strict=True) if name == kind
    )
    literals = re.findall(rf"\b{key}{LITERAL}", own)
    mentions = len(re.findall(rf"\b{key}\b", sections[0] + own))
    if len(literals) == mentions == 1:
        return [string[1:-1] for string in re.findall(STRING, literals[0])]
    inherits = "..." in source or re.search(r"\b\w*([mM]erge|assign)\w*\(", source)
    return DEFAULTS[kind, key] if own and not mentions and not inherits else None


def _source(command: Command, project: Path) -> str:
    """The configuration file without its comments."""
    named = command.value("--config-file", "-C")
    path = project / named if named else min(project.glob("cypress.config.*[jt]s"), default=None)
    text = read_text(path) if path else ""
    return re.sub(rf"({STRING})|//[^\n]*|/\*.*?\*/", lambda m: m[1] or "", text, flags=re.DOTALL)
