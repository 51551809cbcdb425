"""A playlist's address may hold a login, as a stream's may."""

import threading
from base64 import b64encode
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from airgist.drivers.sound import Input
from airgist.drivers.source import Source
from airgist.errors import AirgistError
from tests.inputs import BULLETIN

LOGIN = "ann:sesame%40[1]"
AUTHORIZATION = "Basic " + b64encode(b"ann:sesame@[1]").decode()


@contextmanager
def station(playlists, redirects=None):
    """Serve playlists and `live.opus` to those who log in. Yield the host, and each login that it has been sent."""
    logins = set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            logins.add(self.headers["Authorization"])
            status, headers, body = 200, {}, b""
            if self.headers["Authorization"] != AUTHORIZATION:
                status, headers = 401, {"WWW-Authenticate": 'Basic realm="radio"'}
            elif self.path == "/live.opus":
                body = BULLETIN.read_bytes()
            elif redirects and self.headers["User-Agent"] == "airgist":  # only once it is known to be no sound
                status, headers = 302, {"Location": redirects[self.path]}
            else:
                body = playlists[self.path].replace("HOST", self.headers["Host"]).encode()
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name, str(value))
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}", logins
        finally:
            server.shutdown()


def first_block(address):
    with closing(Input(Source(address, 32000)).blocks()) as blocks:
        return next(blocks)


@pytest.mark.parametrize("path", ["/live.opus", "/relative.m3u", "/whole.pls", "/outer.m3u"])
def test_a_login_opens_a_playlist_and_its_streams(path):
    playlists = {
        "/relative.m3u": "#EXTM3U\nlive.opus\n",
        "/whole.pls": "[playlist]\nFile1=http://HOST/live.opus\n",
        "/outer.m3u": "whole.pls\n",
    }
    with station(playlists) as (host, _):
        assert len(first_block(f"http://{LOGIN}@{host}{path}"))


def test_an_entry_keeps_a_login_of_its_own():
    with station({}) as (other, _), station({"/a.m3u": f"http://ann:sesame%40%5B1%5D@{other}/live.opus"}) as (host, _):
        assert len(first_block(f"http://{LOGIN}@{host}/a.m3u"))


@pytest.mark.parametrize("is_redirected", [False, True])
def test_a_login_reaches_no_other_server_and_no_message(is_redirected, caplog, capfd):
    with station({}) as (other, logins):
        stream = f"http://{other}/live.opus"
        with (
            station({"/a.m3u": stream}, {"/a.m3u": stream} if is_redirected else None) as (host, _),
            pytest.raises(AirgistError) as caught,
        ):
            first_block(f"http://{LOGIN}@{host}/a.m3u")
    assert logins == {None}
    assert "sesame" not in "".join([str(caught.value), caplog.text, *capfd.readouterr()])


def test_a_wrong_password_has_the_same_cause_for_a_playlist_as_for_a_stream():
    causes = set()
    with station({"/a.m3u": "live.opus"}) as (host, _):
        for path in ("/a.m3u", "/live.opus"):
            with pytest.raises(AirgistError) as caught:
                first_block(f"http://ann:barley@{host}{path}")
            causes.add(str(caught.value))
    (cause,) = causes
    assert "barley" not in cause
