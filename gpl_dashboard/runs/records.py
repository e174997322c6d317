"""Records on disk: one .npz file without pickle for each task, named by the task's key.

A file has two members, because opening a member costs far more than reading it: `arrays`, the bytes
of every array, and `header`, JSON that holds the rest of the record and says where each array goes.
"""

import io
import json
import math
import zipfile
from collections.abc import Iterator, Mapping, MutableMapping
from copy import copy
from functools import lru_cache, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import numpy as np

from gpl_dashboard.storage import write_atomically
from gpl_dashboard.studies.task import Record

RECORD_VERSION = 1


def encode(record: Record) -> bytes:
    arrays: list[dict[str, Any]] = []
    content = io.BytesIO()

    def strip(value: Any, path: list[str | int]) -> Any:
        if isinstance(value, Mapping):
            if not all(isinstance(key, str) for key in value):
                raise TypeError(f"A record's keys must be text, unlike those at {path}.")
            return {key: strip(item, [*path, key]) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [strip(item, [*path, index]) for index, item in enumerate(value)]
        if not isinstance(value, np.ndarray):
            return value.item() if isinstance(value, np.generic) else value
        if value.dtype.hasobject:
            raise TypeError(f"A record's arrays cannot hold objects, as the one at {path} does.")
        # BLAS rounds differently on the other layout, so keep it.
        order = "F" if np.isfortran(value) else "C"
        layout = {"dtype": value.dtype.str, "shape": value.shape, "order": order}
        arrays.append({"path": path, "offset": content.tell(), **layout})
        content.write(value.tobytes("A"))
        return None

    header = {"version": RECORD_VERSION, "record": strip(record, []), "arrays": arrays}
    file = io.BytesIO()
    np.savez(
        file,
        header=np.frombuffer(json.dumps(header).encode(), np.uint8),
        arrays=np.frombuffer(content.getbuffer(), np.uint8),
    )
    return file.getvalue()


def decode(content: bytes) -> Record:
    with np.load(io.BytesIO(content), allow_pickle=False) as file:
        # An imported file must not unpack to more than its own size.
        if any(member.compress_type != zipfile.ZIP_STORED for member in file.zip.infolist()):
            raise ValueError("A record is compressed.")
        header, data = json.loads(file["header"].tobytes()), file["arrays"]
    if header["version"] != RECORD_VERSION:
        raise ValueError(f"A record has format version {header['version']}.")
    record, used = header["record"], 0
    for array in header["arrays"]:
        flat = np.frombuffer(data, array["dtype"], math.prod(array["shape"]), array["offset"])
        if (used := used + flat.nbytes) > data.nbytes:
            raise ValueError("A record's arrays overlap.")
        *parents, last = array["path"]
        shaped = flat.reshape(array["shape"], order=array["order"])
        reduce(getitem, parents, record)[last] = shaped.copy("K")
    return record


class StoredRecords(MutableMapping[str, Record]):
    """The records that a run has so far, by task name. The last `keep` that were read are kept."""

    def __init__(self, files: Mapping[str, Path], keep: int | None = None) -> None:
        self.files = files
        self._read = lru_cache(keep)(lambda file: decode(file.read_bytes()))
        self._done = self._on_disk()

    def _on_disk(self) -> dict[str, Path]:
        # Last task first: while a runner writes, no record is seen without those that it needs.
        found = [(name, file) for name, file in [*self.files.items()][::-1] if file.exists()]
        return dict(reversed(found))

    def refreshed(self) -> "StoredRecords":
        """The same run's records as they are now, without reading any of them twice."""
        newer = copy(self)
        newer._done = self._on_disk()
        return newer

    def __getitem__(self, name: str) -> Record:
        return self._read(self._done[name])

    def __setitem__(self, name: str, record: Record) -> None:
        write_atomically(self.files[name], encode(record))
        self._done[name] = self.files[name]

    def __delitem__(self, name: str) -> None:
        self._done.pop(name).unlink()

    def __contains__(self, name: object) -> bool:
        return name in self._done

    def __iter__(self) -> Iterator[str]:
        return iter(self._done)

    def __len__(self) -> int:
        return len(self._done)
