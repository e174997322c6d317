"""Links. Each carries the run's id, the settings and the view separately, and starts no work."""

import base64
import json
import os
import zlib
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from gpl_dashboard.errors import InputError

FORMAT_VERSION = 1
_MOST_SETTINGS_BYTES = 200_000
_LONGEST_IN_QUERY = 2000
_BROKEN = "This link is broken: part of it may have been cut off when it was copied."


def prefix() -> str:
    """The path that the app is served under, with a slash at each end."""
    path = os.environ.get("GPL_URL_PREFIX", "").strip("/")
    return f"/{path}/" if path else "/"


def study_link(
    study: str,
    settings: Mapping[str, Any] | None = None,
    run_id: str | None = None,
    view: Mapping[str, Any] | None = None,
) -> str:
    parts = {
        "run": run_id,
        "spec": settings and encode_settings(settings),
        "view": view and json.dumps(view, separators=(",", ":")),
    }
    # Servers and proxies refuse long addresses, but are never sent what follows a "#".
    fragment = f"#spec={parts.pop('spec')}" if len(parts["spec"] or "") > _LONGEST_IN_QUERY else ""
    query = urlencode({name: part for name, part in parts.items() if part})
    return f"{prefix()}{study}{'?' if query else ''}{query}{fragment}"


def encode_settings(settings: Mapping[str, Any]) -> str:
    packed = zlib.compress(json.dumps(settings, separators=(",", ":")).encode(), level=9)
    return f"{FORMAT_VERSION}.{base64.urlsafe_b64encode(packed).decode().rstrip('=')}"


def decode_settings(text: str) -> dict[str, Any]:
    version, _, packed = text.partition(".")
    if version != str(FORMAT_VERSION):
        newer = "This link was made by a newer version of GPL Dashboard."
        raise InputError(newer if version.isdigit() and packed else _BROKEN)
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.urlsafe_b64decode(packed + "=="), _MOST_SETTINGS_BYTES)
    except (ValueError, zlib.error):
        raise InputError(_BROKEN) from None
    if not unpacker.eof:
        raise InputError(_BROKEN)
    return decode_object(content)


def decode_object(text: str | bytes | None) -> dict[str, Any]:
    """The JSON object in a part of a link; an absent part is an empty one."""
    try:
        found = json.loads(text or "{}")
    except (ValueError, RecursionError):
        raise InputError(_BROKEN) from None
    if not isinstance(found, dict):
        raise InputError(_BROKEN)
    return found
