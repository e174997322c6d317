"""Follows the run in the page with a background callback that attaches to it and owns nothing.

Dash's own manager forks a job for each request, kills it when the page moves on and deletes its
progress on reading it. Here a poll only reads the run's status, so any number of pages can watch.
"""

import secrets
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import diskcache
from dash import ClientsideFunction, Dash, DiskcacheManager, Input, Output, State, dcc, html
from dash.development.base_component import Component
from flask import g

from gpl_dashboard.runs.service import ACTIVE, Runs

POLL_MILLISECONDS = 250


class AttachingManager(DiskcacheManager):
    """Its key is the run's id, and `read` gives that run's progress."""

    def __init__(self, cache: diskcache.Cache, read: Callable[[str], dict[str, Any]]) -> None:
        super().__init__(cache)
        self._read = read

    def build_cache_key(self, fn: Any, args: Any, *_: Any, **__: Any) -> str:
        # The browser puts the key in a URL as it is, and an id from a link may be any text.
        return str(args[0] or "")[:64].encode(errors="replace").hex()

    def call_job_fn(self, key: str, job_fn: Any, args: Any, context: Any) -> str:
        # The browser tells an attachment from the one that it replaces by this.
        return secrets.token_hex(8)

    def get_progress(self, key: str) -> list[dict[str, Any]]:
        # Read once for the request, so that the poll which ends the job carries the final state.
        g.run_progress = self._read(bytes.fromhex(key).decode())
        return [g.run_progress | {"poll": secrets.token_hex(4)}]

    def job_running(self, job: str) -> bool:
        return "run_progress" in g and g.run_progress["state"] in ACTIVE

    def get_result(self, key: str, job: str) -> object:
        return self.UNDEFINED if self.job_running(job) else g.run_progress["state"]

    def get_updated_props(self, key: str) -> dict[str, Any]:
        return {}

    def terminate_job(self, job: str) -> None:
        """Leaving a page leaves its run alone."""


def follower_components() -> list[Component]:
    return [
        dcc.Store(id="run-heard"),
        dcc.Store(id="run-ended"),
        dcc.Store(id="run-retry"),
        html.Div(
            "The server is not answering. This page will carry on when it is back.",
            id="run-offline",
            role="status",
            className="note caution",
            hidden=True,
        ),
    ]


def register_follower(app: Dash, runs: Runs) -> None:
    def follow(run_id: str, *_: object) -> dict[str, Any]:
        if (status := runs.status(run_id)) is None:
            return {"id": run_id, "state": "missing"}
        progress = {"id": run_id, **asdict(status)}
        # Whole seconds, or every poll would count as a change.
        return progress | {"seconds": int(status.seconds)} if status.state in ACTIVE else progress

    # Dash holds back whatever depends on a pending callback's output. Nothing depends on this one:
    # assets/follow.js passes each change on to run-progress.
    app.callback(
        Output("run-ended", "data"),
        Input("run-id", "data"),
        Input("run-attach", "data"),
        Input("run-retry", "data"),
        background=True,
        manager=AttachingManager(runs.queue.cache, follow),
        progress=Output("run-heard", "data"),
        interval=POLL_MILLISECONDS,
    )(follow)
    app.clientside_callback(
        ClientsideFunction("follow", "relay"),
        Output("run-progress", "data"),
        Input("run-heard", "data"),
        Input("run-id", "data"),
        State("run-progress", "data"),
    )
