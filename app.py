"""For `gunicorn app:server`."""

from gpl_dashboard.web.app import create_app

app = create_app()
server = app.server
