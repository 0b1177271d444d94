"""Keeps the files that one start of a runner wrote, and that the next start would destroy."""

import filecmp
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def keeping(outputs: Iterable[Path]) -> Iterator[None]:
    """Moves these files and the files in these folders away, and afterwards puts them back.

    If a different file has taken its name meanwhile, a file comes back with a number.
    """
    files = {file for path in outputs for file in (path, *path.rglob("*")) if file.is_file()}
    with TemporaryDirectory(prefix="evenly-") as folder:
        moved: dict[Path, Path] = {}
        try:
            for number, file in enumerate(sorted(files)):
                moved[file] = Path(shutil.move(file, Path(folder, str(number))))
            yield
        finally:
            # Those that keep their names go first, so that a new number does not take one.
            for file in sorted(moved, key=Path.exists):
                file.parent.mkdir(parents=True, exist_ok=True)
                if not file.exists():
                    shutil.move(moved[file], file)
                elif not filecmp.cmp(moved[file], file, shallow=False):
                    shutil.move(moved[file], numbered(file))


def numbered(path: Path) -> Path:
    """The first of `junit.1.xml`, `junit.2.xml` and so on that does not exist."""
    names = (path.with_suffix(f".{number}{path.suffix}") for number in count(1))
    return next(name for name in names if not name.exists())
