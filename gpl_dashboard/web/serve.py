"""Serve the app: waitress in one process, which works everywhere, or gunicorn in several."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlencode

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.settings import Settings
from gpl_dashboard.web.access import NO_TOKEN, access_token, is_loopback
from gpl_dashboard.web.links import prefix

THREADS = 8


def serve(
    host: str = "127.0.0.1",
    port: int = 8050,
    workers: int | None = None,
    open_browser: bool = False,
    scheduler: str | None = None,
) -> None:
    if scheduler:
        os.environ["GPL_SCHEDULER"] = scheduler
    Settings.from_environment()  # A bad setting is reported once, not by every worker.
    several = workers is not None and workers > 1
    if several and not find_spec("gunicorn"):
        raise InputError("Several workers need gunicorn, which does not run on Windows.", "workers")
    listener = _listen(host, port)
    url = _url(listener)
    print(f"GPL Dashboard is at {url}", file=sys.stderr)
    if os.environ.get("GPL_TOKEN") or not is_loopback(listener.getsockname()[0]):
        token = access_token()
        url += "" if token == NO_TOKEN else f"?{urlencode({'token': token})}"
    if open_browser:
        # The socket is listening, so the browser's request waits there while the app loads.
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    if several:
        _serve_with_gunicorn(listener, workers)
    else:
        import waitress

        # Polling pages often queue for a thread for a moment, which waitress would log each time.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        address = listener.getsockname()[0]
        waitress.serve(
            _load_app(),
            sockets=[listener],
            threads=THREADS,
            connection_limit=500,
            # The access check reads the bound address and any proxy's headers.
            server_name=address,
            clear_untrusted_proxy_headers=False,
            _quiet=True,
        )


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        advice = "Choose another with --host or --port."
        raise InputError(f"Cannot listen on {host}:{port}: {error}. {advice}", "port") from None


def _url(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{prefix()}"


def _load_app() -> Any:
    from gpl_dashboard.web.app import create_app

    return create_app().server


def _serve_with_gunicorn(listener: socket.socket, workers: int | None) -> None:
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "threads": THREADS,
        "graceful_timeout": 5,
        "timeout": 120,
        "control_socket_disable": True,
        "loglevel": "warning",
    }

    class Server(BaseApplication):
        def load_config(self) -> None:
            for name, value in options.items():
                if name in self.cfg.settings:  # Older releases have no control socket.
                    self.cfg.set(name, value)

        def load(self) -> Any:
            return _load_app()

    Server().run()
