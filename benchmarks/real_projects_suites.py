"""The real projects, and how they are installed. None of their code is kept in this repository."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "evenly-benchmarks")
PYTEST = ("pytest==9.2.0", "pytest-split==0.11.0")
XDIST = "pytest-xdist==3.8.0"


@dataclass(frozen=True)
class Project:
    name: str
    version: str
    arguments: str = ""
    """For the runner. They choose a part of the suite if all of it would take too long."""
    requirements: Sequence[str] = ()

    @property
    def home(self) -> Path:
        return CACHE / f"{self.name}-{self.version}"

    @property
    def source(self) -> Path:
        return self.home / "source"

    def install(self) -> None:
        """Starts afresh, unless an earlier installation of the same requirements was finished."""
        mark, wanted = self.home / "installed", " ".join(self.requirements)
        if not (mark.exists() and mark.read_text() == wanted):
            shutil.rmtree(self.home, ignore_errors=True)
            self.source.mkdir(parents=True)
            self._install()
            mark.write_text(wanted)

    def _install(self) -> None:
        raise NotImplementedError

    def _call(self, *words: str | Path) -> None:
        subprocess.run(words, cwd=self.source, check=True, stdout=sys.stderr)


class PythonProject(Project):
    """A source distribution, with a virtual environment of its own."""

    @property
    def command(self) -> list[str]:
        return [str(self.home / "venv/bin/python"), "-m", "pytest", *self.arguments.split()]

    @property
    def warm_up(self) -> list[str]:
        return [*self.command, "--collect-only"]

    def _install(self) -> None:
        python = self.command[0]
        self._call(
            "uv", "venv", "--quiet", "--seed", "--python", sys.executable, self.home / "venv"
        )
        # uv cannot download a package without installing it.
        download = [python, "-m", "pip", "download", "--quiet", "--no-deps", f"--dest={self.home}"]
        self._call(*download, f"--no-binary={self.name}", f"{self.name}=={self.version}")
        self._call("tar", "--strip-components=1", "-xf", *self.home.glob("*.tar.gz"))
        wanted = ["--editable=.", *PYTEST, *self.requirements]
        self._call("uv", "pip", "install", "--quiet", "--no-config", f"--python={python}", *wanted)


class GoProject(Project):
    """Packages of the standard library, whose tests come with Go. `arguments` are the packages."""

    @property
    def runner(self) -> list[str]:
        go = str(self.home / "go/bin/go")
        return ["env", "CGO_ENABLED=0", go, "test", "-json", "-short", "-count=1", "-p=1"]

    @property
    def command(self) -> list[str]:
        return [*self.runner, *self.arguments.split()]

    @property
    def warm_up(self) -> list[str]:
        return [*self.command, "-run=^$"]

    def _install(self) -> None:
        options = ["--yes", "--quiet", f"--prefix={self.home / 'go'}", "--channel=conda-forge"]
        self._call("micromamba", "create", *options, f"go-nocgo={self.version}")


PROJECTS = (
    PythonProject("more-itertools", "11.2.1", "--doctest-modules more_itertools tests"),
    PythonProject(
        "networkx",
        "3.6.1",
        "-n2 --doctest-modules networkx/classes networkx/algorithms/flow",
        [XDIST],
    ),
    PythonProject(
        "djangorestframework",
        "3.18.3",
        "tests",
        ["django==5.2.8", "pytest-django==4.14.0", "dj-database-url==3.1.0", "pytz==2025.2"],
    ),
    PythonProject(
        "syrupy",
        "7.0.1",
        "tests/examples tests/syrupy",
        [XDIST, "attrs==26.1.0", "hypothesis==6.150.0", "pydantic==2.14.1"],
    ),
    PythonProject("pygments", "2.21.0", "--ignore=tests/contrast"),
    PythonProject(
        "pyparsing",
        "3.3.3",
        "tests/test_simple_unit.py tests/test_unit.py::Test02_WithoutPackrat",
        ["railroad-diagrams==3.0.1", "jinja2==3.1.6"],
    ),
    PythonProject("lark", "1.3.1", "tests"),
    GoProject(
        "go",
        "1.26.3",
        "archive/... bufio bytes compress/... encoding/json encoding/xml image/... math/big "
        "regexp/... sort strconv strings text/...",
    ),
)
