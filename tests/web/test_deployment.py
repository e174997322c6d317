import re
import shutil
import socket
import sys

import pytest
import requests

from gpl_dashboard.errors import InputError
from gpl_dashboard.studies.catalogue import spec_type
from gpl_dashboard.web.links import study_link
from gpl_dashboard.web.serve import serve
from tests.browsing import ROOT, free_port, serving

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
    scgi_temp_path .;
    server { listen 127.0.0.1:%d; %s }
}
"""


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"Cannot listen on 127.0.0.1:{port}"):
            serve(port=port)


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed.")
def test_the_guides_nginx_block_serves_a_study_under_a_prefix(new_visitor, tmp_path, monkeypatch):
    inner, outer, bare = free_port(), free_port(), "/gpl/_dash-layout"
    guide = (ROOT / "docs" / "deployment.md").read_text("utf-8")
    block = re.search("```nginx(.*?)```", guide, re.DOTALL)[1].replace("8050", str(inner))
    careless = f"location /careless/ {{ proxy_pass http://127.0.0.1:{inner}/; }}"
    (tmp_path / "nginx.conf").write_text(NGINX % (outer, block + careless))
    nginx = ["nginx", "-p", str(tmp_path), "-c", "nginx.conf", "-e", "stderr"]
    command = [sys.executable, "-c", "from gpl_dashboard.cli import main; main()"]
    command += ["serve", "--port", str(inner)]
    monkeypatch.setenv("GPL_URL_PREFIX", "/gpl")
    with (
        serving(command, inner, GPL_DATA_DIR=str(tmp_path / "data")) as direct,
        serving(nginx, outer, path="/gpl/healthz") as address,
    ):
        urls = (direct + bare, address + bare, f"{address}/careless{bare}")
        assert [requests.get(url, timeout=60).status_code for url in urls] == [200, 401, 401]
        token = (tmp_path / "data" / "token").read_text()
        visitor = new_visitor(address)
        page = visitor.page
        spec = spec_type("landscape").build({"problem": "levy", "starts": 200})
        page.goto(study_link("landscape", spec.model_dump(mode="json")))
        page.get_by_label("Access token").fill(token)
        visitor.faults.clear()  # The sign-in page has status 401.
        page.keyboard.press("Enter")
        page.click("#run")
        visitor.wait_for_result()
        assert page.url.startswith(f"{address}/gpl/landscape?run=")
        assert token not in page.url + page.content()
        page.get_by_role("link", name="Runs", exact=True).click()
        export = address + page.get_by_role("link", name="Export").get_attribute("href")
        assert page.request.get(export).ok
        assert requests.get(export, timeout=60).status_code == 401
        visitor.context.close()
