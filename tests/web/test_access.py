import pytest
from dash import Dash, html

from gpl_dashboard.web.access import access_token, protect

LOOPBACK = {"SERVER_NAME": "127.0.0.1", "REMOTE_ADDR": "127.0.0.1"}
EVERYWHERE = LOOPBACK | {"SERVER_NAME": "0.0.0.0"}
CROSS_SITE = [
    {"Origin": "http://elsewhere.example"},
    {"Origin": "http://localhost:9"},
    {"Origin": "null"},
    {"Origin": "http://["},
    {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    {"Sec-Fetch-Site": "same-site"},
]


@pytest.fixture
def connect(tmp_path, monkeypatch):
    """Gives a function that sends requests, in this process, to a server that is bound as asked."""
    monkeypatch.setenv("GPL_DATA_DIR", str(tmp_path))

    def connect(bound, token=""):
        monkeypatch.setenv("GPL_TOKEN", token)
        app = Dash(__name__)
        app.layout = html.P("secret")
        app.server.post("/change")(lambda: "changed")
        protect(app)
        client = app.server.test_client()

        def send(path="/_dash-layout", method="GET", **keywords):
            return client.open(path, method=method, environ_overrides=bound, **keywords)

        return send

    return connect


@pytest.mark.parametrize("host", ["localhost:8050", "127.0.0.1:8050", "[::1]:8050", "LOCALHOST"])
def test_loopback_needs_no_sign_in(connect, host):
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert connect(LOOPBACK)("/change", "POST", headers=headers).text == "changed"


@pytest.mark.parametrize("host", ["elsewhere.example", "localhost.example", "127.0.0.1.example:80"])
def test_loopback_refuses_a_foreign_host(connect, host):
    assert connect(LOOPBACK)(headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("headers", CROSS_SITE)
@pytest.mark.parametrize("token", ["", "off", "sesame"])
def test_cross_site_requests_are_refused_whoever_is_signed_in(connect, headers, token):
    headers = headers | {"Authorization": "Bearer sesame"}
    assert connect(LOOPBACK, token)("/change", "POST", headers=headers).status_code == 403


def test_a_link_on_another_site_opens_a_page_but_cannot_frame_or_embed_it(connect):
    send = connect(LOOPBACK)
    codes = [
        send("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}).status_code
        for use in ("document", "iframe", "script")
    ]
    assert codes == [200, 403, 403]


@pytest.mark.parametrize(
    "bound",
    [
        EVERYWHERE,
        LOOPBACK | {"REMOTE_ADDR": ""},
        LOOPBACK | {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        LOOPBACK | {"SERVER_PROTOCOL": "HTTP/1.0"},
    ],
)
def test_only_the_health_check_is_open_beyond_loopback_or_behind_a_proxy(connect, bound):
    send = connect(bound)
    assert send("/healthz").status_code == 200
    for path in ("/", "/_dash-layout", "/assets/style.css", "/healthz/../_dash-layout", "/?token="):
        assert send(path).status_code == 401
    assert send("/_dash-update-component", "POST", json={}).status_code == 401
    assert "secret" in send(headers={"Authorization": f"Bearer {access_token()}"}).text


def test_the_token_is_printed_and_kept_private(connect, capsys, tmp_path):
    connect(EVERYWHERE)()
    assert (tmp_path / "token").read_text() in capsys.readouterr().err
    assert (tmp_path / "token").stat().st_mode & 0o077 == 0


def test_signing_in_returns_to_the_link_and_leaves_the_token_out_of_it(connect):
    send = connect(LOOPBACK, "sesame")
    assert "not this server" in send("/compare?run=1", "POST", data={"token": "sésame"}).text
    assert send().status_code == 401
    response = send("/compare?run=1", "POST", data={"token": " sesame "})
    assert (response.status_code, response.location) == (303, "/compare?run=1")
    assert "HttpOnly" in response.headers["Set-Cookie"]
    assert "sesame" not in response.headers["Set-Cookie"]
    assert send().status_code == 200
    assert send("/compare?token=sesame&run=1").location == "/compare?run=1"


def test_signing_in_never_leads_to_another_site(connect):
    send = connect(LOOPBACK | {"PATH_INFO": "//\\elsewhere.example"}, "sesame")
    assert send("/?token=sesame").location == "/%5Celsewhere.example"


def test_the_token_can_be_left_to_a_proxy(connect):
    assert connect(EVERYWHERE, "off")().status_code == 200
