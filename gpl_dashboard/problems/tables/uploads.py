"""Uploaded files, each kept unchanged under the hash of its content."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.limits import MAX_BYTES, refuse_past
from gpl_dashboard.storage import data_dir, write_atomically

EXAMPLE_NAME = "coating.csv"
# The first line of a stored upload, with the version of the format.
_SIGNATURE = b"gpl-dashboard upload 1\n"


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@cache
def example_content() -> bytes:
    # Read as text, so that a checkout's line ends do not change the digest.
    return files(__package__).joinpath(EXAMPLE_NAME).read_text("utf-8").encode()


def _path(digest: str) -> Path:
    return data_dir() / "uploads" / f"{bytes.fromhex(digest).hex()}.table"


def _unwrap(stored: bytes) -> bytes:
    if not stored.startswith(_SIGNATURE):
        raise InputError("The stored table is damaged, or was written by a newer version.")
    return stored[len(_SIGNATURE) :]


def store(content: bytes) -> str:
    refuse_past(MAX_BYTES, len(content), "bytes")
    digest = digest_of(content)
    write_atomically(_path(digest), _SIGNATURE + content)
    return digest


def fetch(digest: str, name: str = "The table") -> bytes:
    if digest == digest_of(example_content()):
        return example_content()
    try:
        content = _unwrap(_path(digest).read_bytes())
    except FileNotFoundError:
        raise InputError(f"{name} is not on this server. Upload it again.") from None
    if digest_of(content) != digest:
        raise InputError(f"{name} is damaged on this server. Upload it again.")
    return content


def export_upload(digest: str) -> bytes:
    return _SIGNATURE + fetch(digest)


def import_upload(exported: bytes) -> str:
    return store(_unwrap(exported))
