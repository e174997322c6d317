"""A run as one zip file: its JSON files, its records and the uploads that it refers to.

An import never uses a member's name as a path. It gets an id and a records folder of its own, so
its numbers cannot stand in for those of a study that is run here.
"""

import hashlib
import io
import secrets
import shutil
import zipfile
from pathlib import Path
from typing import IO

from gpl_dashboard.errors import InputError
from gpl_dashboard.problems.tables.uploads import export_upload, import_upload
from gpl_dashboard.runs.records import StoredRecords, decode
from gpl_dashboard.runs.store import FILE_NAMES, Outcome, Run, Store, TaskKeys
from gpl_dashboard.storage import DISK_FULL, write_atomically
from gpl_dashboard.studies import catalogue

MAX_ARCHIVE_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_MEMBER_BYTES = 250_000_000
MAX_MEMBERS = 200_000


def pack(store: Store, run_id: str, progress: Outcome, file: IO[bytes]) -> None:
    run = store.run(run_id)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in (run, TaskKeys(store.task_keys(run_id)), progress):
            archive.writestr(FILE_NAMES[type(part)], part.model_dump_json(indent=1))
        for record in sorted(set(store.result_files(run_id).values())):
            if record.exists():
                archive.write(record, f"records/{record.name}")
        for digest in sorted(set(run.spec().upload_digests())):
            archive.writestr(f"uploads/{digest}", export_upload(digest))


def unpack(store: Store, content: bytes) -> str:
    """Check the whole file, then add its run, and give that run's id."""
    run_id = hashlib.sha256(content).hexdigest()[:32]
    if store.read(run_id, Run):
        return run_id
    # The run appears all at once, when this folder takes its name.
    draft = store.runs / f".{secrets.token_hex(8)}.draft"
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(archive, store.root)
            _extract(archive, draft)
        draft.rename(store.runs / run_id)
    except InputError:
        raise
    except Exception as error:  # A damaged file can trip any reader, a study's own included.
        if not store.read(run_id, Run):
            raise InputError("This is not an exported run, or the file is damaged.") from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return run_id


def _check_size(archive: zipfile.ZipFile, root: Path) -> None:
    members = archive.infolist()
    sizes = [member.file_size for member in members]
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
        raise ValueError("Other methods unpack without a limit.")
    if len(sizes) > MAX_MEMBERS or sum(sizes) > MAX_UNPACKED_BYTES or max(sizes) > MAX_MEMBER_BYTES:
        raise InputError(
            f"This file unpacks to too much. The limits are {MAX_UNPACKED_BYTES // 10**9} GB and "
            f"{MAX_MEMBERS:,} files in all, and {MAX_MEMBER_BYTES // 10**6} MB for one file."
        )
    if sum(sizes) > shutil.disk_usage(root).free:
        raise InputError(DISK_FULL)


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:
        # Never more than the size that was checked, whatever the data holds.
        return member.read(archive.getinfo(name).file_size)


def _extract(archive: zipfile.ZipFile, folder: Path) -> None:
    run = Run.model_validate_json(_read(archive, FILE_NAMES[Run]))
    spec = run.spec()
    keys = TaskKeys.model_validate_json(_read(archive, FILE_NAMES[TaskKeys]))
    outcome = Outcome.model_validate_json(_read(archive, FILE_NAMES[Outcome]))
    (folder / "records").mkdir(parents=True)
    files = {name: folder / "records" / f"{key}.npz" for name, key in keys.root.items()}
    members = set(archive.namelist())
    for file in set(files.values()):
        if (name := f"records/{file.name}") in members or outcome.state == "finished":
            decode(content := _read(archive, name))
            write_atomically(file, content)
    for digest in spec.upload_digests():
        if import_upload(_read(archive, f"uploads/{digest}")) != digest:
            raise ValueError("An upload is not the one that the run names.")
    result = catalogue.assemble(spec, StoredRecords(files), outcome.seconds)
    if result.ready or outcome.state == "finished":
        result.to_dict()
    for part in (run, keys, outcome):
        write_atomically(folder / FILE_NAMES[type(part)], part.model_dump_json(indent=1).encode())
