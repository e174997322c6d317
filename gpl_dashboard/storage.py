"""Where runs and uploads are kept, and the one way that files are written there."""

import errno
import os
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs

from gpl_dashboard.errors import InputError

CHECKOUT = Path(__file__).resolve().parent.parent
DISK_FULL = "The server's disk is full. Nothing was damaged: free some space, then try again."


def data_dir() -> Path:
    """GPL_DATA_DIR, or else cache/ in a checkout, or else the user's own data folder."""
    if given := os.environ.get("GPL_DATA_DIR"):
        return private_folder(Path(given).expanduser().resolve())
    if (CHECKOUT / "cache" / ".gitkeep").exists():
        return private_folder(CHECKOUT / "cache")
    return private_folder(platformdirs.user_data_path("gpl-dashboard", appauthor=False))


def private_folder(folder: Path) -> Path:
    """Create the folder, closed to other users: diskcache unpickles whatever it finds there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A mounted volume may belong to someone else, and then its mode is theirs to choose.
    with suppress(PermissionError):
        folder.chmod(0o700)
    return folder


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the whole new one, whenever the writer or the machine dies."""
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise InputError(DISK_FULL) from error
        raise
    finally:
        draft.unlink(missing_ok=True)
