import errno
import os
import stat

import pytest

from gpl_dashboard import storage
from gpl_dashboard.errors import InputError


def test_data_folder_is_private_even_if_it_existed(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir(mode=0o755)
    monkeypatch.setenv("GPL_DATA_DIR", str(tmp_path / "data"))
    assert stat.S_IMODE(storage.data_dir().stat().st_mode) == 0o700


def test_data_folder_is_the_cache_in_a_checkout_and_the_users_own_elsewhere(tmp_path, monkeypatch):
    monkeypatch.delenv("GPL_DATA_DIR", raising=False)
    monkeypatch.setattr(storage, "CHECKOUT", tmp_path)
    monkeypatch.setattr(storage.platformdirs, "user_data_path", lambda *_, **__: tmp_path / "own")
    assert storage.data_dir() == tmp_path / "own"
    storage.write_atomically(tmp_path / "cache" / ".gitkeep", b"")
    assert storage.data_dir() == tmp_path / "cache"


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    storage.write_atomically(tmp_path / "file", b"old")
    monkeypatch.setattr(os, "fsync", no_space)
    with pytest.raises(InputError, match="disk is full"):
        storage.write_atomically(tmp_path / "file", b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]
