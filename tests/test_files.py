import errno
import os

import pytest

from helpers._files import create_file, replace_file, write_unique_file


def test_create_file_never_overwrites(tmp_path):
    path = tmp_path / "new" / "file.txt"
    assert create_file(path, b"first") and not create_file(path, b"second")
    assert write_unique_file(path, b"third") == path.with_stem("file-2")
    assert sorted(file.read_bytes() for file in path.parent.iterdir()) == [b"first", b"third"]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX file modes and symbolic links")
def test_replace_file_keeps_mode_and_symlink(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(mode=0o600)
    link.symlink_to(target)
    replace_file(link, b"new")
    assert link.is_symlink() and target.read_bytes() == b"new"
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("write_function", [replace_file, write_unique_file])
def test_failed_write_changes_nothing(tmp_path, monkeypatch, write_function):
    def raise_disk_full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "file.txt").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        write_function(path, b"new")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
