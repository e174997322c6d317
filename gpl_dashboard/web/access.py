"""Who may use the server: anyone on this machine if it is bound to loopback, else token holders."""

import hmac
import ipaddress
import os
import secrets
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import psutil
from dash import Dash
from filelock import FileLock
from werkzeug import Request, Response
from werkzeug.utils import redirect

from gpl_dashboard.runs.archive import MAX_ARCHIVE_BYTES
from gpl_dashboard.storage import data_dir, write_atomically
from gpl_dashboard.web.sign_in import sign_in_page

# GPL_TOKEN takes this value where a proxy in front does the signing in.
NO_TOKEN = "off"
PROXY_HEADERS = (
    "Forwarded",
    "Via",
    "X-Forwarded-For",
    "X-Forwarded-Host",
    "X-Forwarded-Proto",
    "X-Real-IP",
)
SAFETY_HEADERS = {
    "X-Frame-Options": "SAMEORIGIN",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
SIGN_IN_BYTES = 4096
COOKIE_SECONDS = 90 * 24 * 3600


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def access_token() -> str:
    """GPL_TOKEN, or else one that is made on first use and kept in the data folder."""
    return os.environ.get("GPL_TOKEN") or _stored_token(data_dir() / "token")


@cache
def _stored_token(file: Path) -> str:
    with FileLock(file.with_suffix(".lock")):
        if not (file.exists() and file.read_text().strip()):
            write_atomically(file, secrets.token_hex(24).encode())
            file.chmod(0o600)
    token = file.read_text().strip()
    print(f"Sign in with this access token: {token}\nIt is kept in {file}", file=sys.stderr)
    return token


def _split_address(url: str) -> tuple[str, str | None]:
    """The host with its port, and without."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return "", None
    return parts.netloc.lower(), parts.hostname


def _is_proxied(request: Request) -> bool:
    # Left to its defaults nginx adds no header, but it speaks HTTP/1.0, as no browser does.
    old_protocol = request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    return old_protocol or any(name in request.headers for name in PROXY_HEADERS)


def _is_local(request: Request) -> bool:
    # SERVER_NAME is the address that the server is bound to; a client cannot choose it.
    bound_to_loopback = is_loopback(request.environ.get("SERVER_NAME"))
    return bound_to_loopback and is_loopback(request.remote_addr) and not _is_proxied(request)


def _is_cross_site(request: Request, local: bool) -> bool:
    headers = request.headers
    site = headers.get("Sec-Fetch-Site")
    if site in ("cross-site", "same-site"):
        # A link in a message or on another site may open a page, which never starts work.
        return not (request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document")
    if "Origin" not in headers or (site == "same-origin" and not local):
        return False
    hosts = {headers[name].lower() for name in ("Host", "X-Forwarded-Host") if name in headers}
    with_port, without_port = _split_address(headers["Origin"])
    return not (with_port in hosts or (_is_proxied(request) and without_port in hosts))


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


class Gate:
    """WSGI middleware, so that it stands before every route, whoever adds it."""

    def __init__(self, app: Dash) -> None:
        self._inner = app.server.wsgi_app
        self._prefix = app.config.requests_pathname_prefix
        self._chosen_token = os.environ.get("GPL_TOKEN")

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            return start_response(status, [*headers, *SAFETY_HEADERS.items()], *error)

        answer = self._intercept(Request(environ, populate_request=False))
        return (answer or self._inner)(environ, start)

    def _intercept(self, request: Request) -> Response | None:
        if request.path in ("/healthz", f"{self._prefix}healthz"):
            return Response("ok\n", headers={"Cache-Control": "no-store"})
        local = _is_local(request) and not self._chosen_token
        if local and not is_loopback(_split_address(f"//{request.headers.get('Host')}")[1]):
            return Response("This server answers only to localhost unless GPL_TOKEN is set.\n", 403)
        if _is_cross_site(request, local):
            return Response(
                "Requests from other sites are refused. A proxy must pass on the Host header.\n",
                403,
            )
        if local or self._chosen_token == NO_TOKEN:
            return None
        return self._ask_for_token(request, self._chosen_token or access_token())

    def _ask_for_token(self, request: Request, token: str) -> Response | None:
        # Browsers share cookies between ports, so each token's cookie has a name of its own.
        digest = hmac.new(token.encode(), b"signed in", "sha256").hexdigest()
        cookie, proof = f"gpl-{digest[:8]}", digest[8:]
        signed_in = _same(request.cookies.get(cookie, ""), proof) or _same(
            request.headers.get("Authorization", ""), f"Bearer {token}"
        )
        offered = request.args.get("token")
        is_form = request.mimetype == "application/x-www-form-urlencoded"
        if is_form and 0 < (request.content_length or 0) <= SIGN_IN_BYTES:
            offered = request.form.get("token", "")
        if offered is None and signed_in:
            return None
        if not (signed_in or _same((offered or "").strip(), token)):
            page = sign_in_page(refused=offered is not None)
            return Response(page, 401, {"WWW-Authenticate": "Bearer"}, mimetype="text/html")
        # Back to the same page without the token, which must never get into a shared link.
        query = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "token"])
        path = quote(request.root_path + request.path)
        response = redirect(f"/{path.lstrip('/')}{'?' if query else ''}{query}", 303)
        response.set_cookie(
            cookie,
            proof,
            max_age=COOKIE_SECONDS,
            path=self._prefix,
            secure=request.is_secure or request.headers.get("X-Forwarded-Proto") == "https",
            httponly=True,
            samesite="Lax",
        )
        return response


def protect(app: Dash) -> None:
    app.server.wsgi_app = Gate(app)
    # An imported run is the largest thing that anyone sends.
    app.server.config["MAX_CONTENT_LENGTH"] = MAX_ARCHIVE_BYTES
    # A gunicorn worker already holds its sockets, so the token can be shown before any request.
    sockets = psutil.Process().net_connections("tcp")
    if any(s.status == psutil.CONN_LISTEN and not is_loopback(s.laddr.ip) for s in sockets):
        access_token()
