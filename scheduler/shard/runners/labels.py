"""The label in a report that says which suite the report belongs to.

Few runners can add a field to their reports, so `run` adds the label afterwards. In JUnit XML it is
a comment at the end, which every schema allows. In JSON it is one more key at the start.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import nan
from pathlib import Path

import reports
from scheduler.inputs import limits
from scheduler.inputs.files import read_bytes
from scheduler.shard.model.suite_names import LONGEST
from scheduler.shard.runners.common.json_format import json_reports

KEY = "evenlySuite"
JSON_STRING = r'"(?:[^"\\]|\\.)*"'
JSON_LABEL = re.compile(rf'\{{\s*"{KEY}":\s*({JSON_STRING})')
XML_LABEL = re.compile(rf"<!-- {KEY}: ({JSON_STRING}) -->\s*\Z")
MAX_LABEL_LENGTH = 12 * LONGEST + 100  # JSON uses up to 12 bytes for one character.
JUNIT_END = re.compile(rb"</testsuites?>\s*\Z")


@dataclass(frozen=True)
class Label:
    """What `run` knows about one start of a runner, and the runner's report does not show."""

    suite: str = ""
    machine: str = ""
    startup: float = nan
    """The seconds that the runner took outside all tests and their files' set-up."""
    setups: Mapping[str, float] = field(default_factory=dict)
    """For each file that a hook timed, the seconds that it took outside its tests."""


def add_labels(paths: Iterable[Path], label: Label) -> list[Path]:
    """Labels the reports among these files and returns them. Other files are left alone."""
    # An XML comment cannot hold two hyphens.
    name = json.dumps(label.suite).replace("--", r"-\u002d")
    found = []
    for path in filter(_may_be_a_report, paths):
        data = read_bytes(path)
        if (labelled := _labelled(data, name)) != data:
            reports.write_files({path: labelled})
            found.append(path)
    return found


def label_of(text: str) -> str:
    """The suite that a report names, or "" if it has no label."""
    found = JSON_LABEL.match(text[:MAX_LABEL_LENGTH]) or XML_LABEL.search(text[-MAX_LABEL_LENGTH:])
    try:
        return str(json.loads(found[1])) if found else ""
    except ValueError:
        return ""


def _may_be_a_report(path: Path) -> bool:
    """A runner also writes caches and coverage, which may be larger than any report."""
    is_file = path.suffix.lower() in (".xml", ".json") and path.is_file()
    return is_file and path.stat().st_size <= limits.FILE_BYTES.most


def _labelled(data: bytes, name: str) -> bytes:
    if JUNIT_END.search(data[-100:]):
        return data.rstrip() + f"\n<!-- {KEY}: {name} -->\n".encode()
    if _is_json_report(data) and not label_of(data[:MAX_LABEL_LENGTH].decode(errors="replace")):
        return data.replace(b"{", f'{{"{KEY}": {name},'.encode(), 1)
    return data


def _is_json_report(data: bytes) -> bool:
    # Searching for the keys first avoids parsing the many files that are not reports.
    known = [set(report.label_keys) for report in json_reports() if report.label_keys]
    likely = [keys for keys in known if all(f'"{key}"'.encode() in data for key in keys)]
    try:
        document = json.loads(data) if likely else None
    except (ValueError, RecursionError):
        return False
    return isinstance(document, dict) and any(keys <= document.keys() for keys in likely)
