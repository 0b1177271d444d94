"""Runs the commands and the Python of the README and the docs, and holds them to their output."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def name(page):
    return page.name


def run(args, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        args,
        cwd=folder,
        env={**os.environ, "PATH": path, "COLUMNS": "80", "MPLBACKEND": "agg"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def check_command(command, shown, folder):
    done = run(["bash", "-o", "pipefail", "-c", command.replace("uv run ", "")], folder)
    exits = re.search(r"# exits (\d+)$", command)
    assert done.returncode == (int(exits[1]) if exits else 0), f"{command}\n{done.stdout}"
    for line in shown.splitlines():
        for part in line.split("..."):
            assert part.strip() in done.stdout, f"{command}\n{done.stdout}"


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=name)
def test_examples_run_as_shown(page, tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    blocks = BLOCK.findall(page.read_text())
    for command, shown in COMMAND.findall("".join(b for kind, b in blocks if kind == "console")):
        check_command(command, shown, tmp_path)
    if script := "\n".join(block for kind, block in blocks if kind == "python"):
        (tmp_path / "page.py").write_text(script)
        done = run([sys.executable, "page.py"], tmp_path)
        assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
