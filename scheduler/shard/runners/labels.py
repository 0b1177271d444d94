"""The label in a report: which suite and machine it is from, and the times that it leaves out.

Few runners can add a field to their reports, so `run` adds the label afterwards. In JUnit XML it is
two comments at the end, which every schema allows. In JSON it is two more keys at the start. The
suite's name is the outer one of the two, where a script can read it without the other.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import isfinite, nan
from pathlib import Path

import reports
from scheduler.errors import InputError, warn
from scheduler.inputs import limits
from scheduler.inputs.files import read_bytes
from scheduler.shard.model.suite_names import LONGEST
from scheduler.shard.runners.common.json_format import json_reports, line_reports

KEY = "evenlySuite"
RUN_KEY = "evenlyRun"
RUN_FORMAT = 1
JSON_STRING = r'"(?:[^"\\]|\\.)*"'
JSON_LABEL = re.compile(rf'\{{\s*"{KEY}":\s*({JSON_STRING})')
XML_LABEL = re.compile(rf"<!-- {KEY}: ({JSON_STRING}) -->\s*\Z")
JSON_RUN = re.compile(rf'{JSON_LABEL.pattern},\s*"{RUN_KEY}":\s*')
XML_RUN = f"<!-- {RUN_KEY}: "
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
    parts = {key: json.dumps(part).replace("--", r"-\u002d") for key, part in _parts(label).items()}
    found = []
    for path in filter(_may_be_a_report, paths):
        data = read_bytes(path)
        if (labelled := _labelled(data, parts)) != data:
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


def read_label(text: str) -> Label:
    """The whole label of a report. Its fields are empty as far as the report has none."""
    suite, start = label_of(text), _run_start(text)
    if start is None:
        return Label(suite)
    try:
        run, _ = json.JSONDecoder().raw_decode(text, start)
        if run["format"] > RUN_FORMAT:
            warn(f"A report's label has the newer format {run['format']}. Upgrade Evenly.")
            return Label(suite)
        setups = {file: float(seconds) for file, seconds in run["setups"].items()}
        startup = nan if run["startup"] is None else float(run["startup"])
        return Label(suite, str(run["machine"]), startup, setups)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"The label {RUN_KEY} in this report is damaged. Remove it.") from None


def _run_start(text: str) -> int | None:
    if found := JSON_RUN.match(text):
        return found.end()
    # A test's output may quote a label, so only what follows the last element counts.
    start = text.find(XML_RUN, text.rfind("</testsuite")) if text.startswith("<") else -1
    return start + len(XML_RUN) if start >= 0 else None


def _parts(label: Label) -> dict[str, object]:
    if not label.machine:
        return {KEY: label.suite}
    run = {
        "format": RUN_FORMAT,
        "machine": label.machine,
        "startup": round(label.startup, 3) if isfinite(label.startup) else None,
        "setups": {file: round(s, 3) for file, s in sorted(label.setups.items()) if isfinite(s)},
    }
    return {KEY: label.suite, RUN_KEY: run}


def _may_be_a_report(path: Path) -> bool:
    """A runner also writes caches and coverage, which may be larger than any report."""
    is_file = path.suffix.lower() in (".xml", ".json", ".jsonl") and path.is_file()
    return is_file and path.stat().st_size <= limits.FILE_BYTES.most


def _labelled(data: bytes, parts: dict[str, str]) -> bytes:
    if JUNIT_END.search(data[-100:]):
        comments = "".join(f"<!-- {key}: {part} -->\n" for key, part in reversed(parts.items()))
        return data.rstrip() + f"\n{comments}".encode()
    if _is_json_report(data) and not label_of(data[:MAX_LABEL_LENGTH].decode(errors="replace")):
        keys = "".join(f'"{key}": {part},' for key, part in parts.items())
        return data.replace(b"{", b"{" + keys.encode(), 1)
    return data


def _is_json_report(data: bytes) -> bool:
    start = data[:MAX_LABEL_LENGTH].decode(errors="replace")
    if start.startswith("{") and any(report.recognises(start) for report in line_reports()):
        return True
    # Searching for the keys first avoids parsing the many files that are not reports.
    known = [set(report.label_keys) for report in json_reports() if report.label_keys]
    likely = [keys for keys in known if all(f'"{key}"'.encode() in data for key in keys)]
    try:
        document = json.loads(data) if likely else None
    except (ValueError, RecursionError):
        return False
    return isinstance(document, dict) and any(keys <= document.keys() for keys in likely)
