"""Runs going out and coming in as files."""

import io

import flask
from dash import Dash

from gpl_dashboard.errors import InputError
from gpl_dashboard.runs.service import Runs
from gpl_dashboard.web import links


def register(app: Dash, runs: Runs) -> None:
    @app.server.get(f"{links.prefix()}runs/<run_id>/export")
    def export_run(run_id: str) -> flask.Response:
        file = io.BytesIO()
        try:
            runs.export(run_id, file)
        except InputError as error:
            flask.abort(404, str(error))
        file.seek(0)
        name = f"{runs.store.run(run_id).study}-{run_id[:8]}.run.zip"
        return flask.send_file(file, as_attachment=True, download_name=name)

    @app.server.post(f"{links.prefix()}runs/import")
    def import_run() -> dict[str, str]:
        try:
            return {"id": runs.import_run(flask.request.get_data())}
        except InputError as error:
            return {"error": str(error)}
