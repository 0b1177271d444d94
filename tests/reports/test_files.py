import errno
import os
from pathlib import Path

import pytest

from reports import OutputError, check_writable, write, write_files
from tests.reports.examples import report_of


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(b"old")
    return path


def failing(code):
    def fail(*_args, **_options):
        raise OSError(code, os.strerror(code))

    return fail


def test_a_replaced_file_keeps_its_permissions_and_its_links(old):
    old.chmod(0o600)
    link = old.with_name("link.csv")
    link.symlink_to(old)
    write_files({link: b"new"})
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o600)
    assert link.is_symlink()


def test_nothing_is_replaced_unless_everything_can_be(old):
    with pytest.raises(OutputError, match=r"new\.csv: its folder does not exist"):
        write_files({old: b"new", old.parent / "nowhere" / "new.csv": b"new"})
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_full_disk_leaves_the_old_file_whole(old, monkeypatch):
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(OutputError, match="the disk is full"):
        write_files({old: b"new"})
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_a_file_that_excel_has_locked_is_found_out_early(old, monkeypatch):
    monkeypatch.setattr(Path, "open", failing(errno.EACCES))
    with pytest.raises(OutputError, match="open in another program, such as Excel"):
        check_writable(old)


def test_checking_changes_nothing(old):
    check_writable(old)
    check_writable(old.with_name("new.csv"))
    assert old.read_bytes() == b"old"
    assert list(old.parent.iterdir()) == [old]


def test_only_an_ordinary_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    with pytest.raises(OutputError, match="not an ordinary file"):
        check_writable(tmp_path / "pipe.csv")
    with pytest.raises(OutputError, match="it is a folder"):
        check_writable(tmp_path)


def test_the_extension_picks_the_format_in_any_letter_case(tmp_path):
    write(report_of(), tmp_path / "a.HTML")
    assert (tmp_path / "a.HTML").read_text().lstrip().startswith("<!doctype html>")
    with pytest.raises(OutputError, match=r"'\.pdf'"):
        write(report_of(), tmp_path / "a.pdf")
