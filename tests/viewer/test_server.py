import shutil
import signal
import time
from http.client import HTTPConnection
from threading import Event, Timer
from urllib.parse import urlsplit

from voyager_lite.store import Journal
from voyager_lite.viewer.address import Address, user_key
from voyager_lite.viewer.documents import Documents
from voyager_lite.viewer.server import _WAKE_SECONDS, Server

JSON = {"Content-Type": "application/json"}


def status(url, path, headers=None, body=None):
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request(
        "GET" if body is None else "POST", urlsplit(url).path + path[1:], body, headers or {}
    )
    with connection.getresponse() as response:
        return response.status


def test_the_viewer_answers_only_its_own_page_and_takes_no_commands(serve, finished):
    url = serve("view", finished)
    assert url.startswith("http://127.0.0.1:")
    assert status(url, "/data/run", {"Origin": f"http://{urlsplit(url).netloc}"}) == 200
    for path in ("/", "/data/run"):
        assert status(url, path, {"Host": f"other.test:{urlsplit(url).port}"}) == 403
        assert status(url, path, {"Origin": "http://other.test"}) == 403
        assert status(url, path, {"Origin": "null"}) == 403
    for path in ("/run.db", "/data/../run.toml", "/data/step/7", "/data/step/" + "9" * 30):
        assert status(url, path) == 404
    assert status(url, "/play", JSON, '{"do": "look"}') == 405


def test_play_refuses_bad_commands_and_keeps_the_rest_when_stopped(serve, glade_rules, tmp_path):
    url = serve("play", "--run", tmp_path / "run", "--rules", glade_rules)
    wait = '{"do": "press", "item": "noop"}'
    assert status(url, "/play", JSON | {"Origin": "http://other.test"}, wait) == 403
    assert status(url, "/play", {"Content-Type": "text/plain"}, wait) == 403
    assert status(url, "/play", JSON | {"Content-Length": str(10**8)}, "") == 400
    for body in ("", "[" * 5000, '{"do": "observe"}', '{"do": "press", "item": "make_pick"}'):
        assert status(url, "/play", JSON, body) == 400
    assert status(url, "/play", JSON, wait) == 200
    serve.stop()
    with Journal(tmp_path / "run") as journal:
        assert journal.actions() == [0]


def test_every_route_needs_the_token(serve, glade_rules, tmp_path):
    url = serve("play", "--run", tmp_path / "run", "--rules", glade_rules)
    for stranger in (url[:-33], url[:-2] + "/", url[:-33] + "0" * 32 + "/"):
        for path in ("/", "/data/run", "/data/art", "/nothing"):
            assert status(stranger, path) == 403
        assert status(stranger, "/play", JSON, '{"do": "look"}') == 403


def test_the_address_lasts_and_does_not_travel_with_a_copy(serve, finished, tmp_path):
    url = serve("view", finished)
    token = urlsplit(url).path.strip("/")
    beside = serve("view", finished)
    assert urlsplit(beside).port != urlsplit(url).port and token not in beside
    serve.stop()
    assert serve("view", finished / ".." / finished.name) == url
    serve.stop()
    copy = shutil.copytree(finished, tmp_path / "copy")
    assert token not in serve("view", copy, "--port", urlsplit(url).port)
    assert not any(token.encode() in f.read_bytes() for f in copy.rglob("*") if f.is_file())
    serve.stop()
    serve.environment |= dict.fromkeys(("XDG_CONFIG_HOME", "HOME"), str(tmp_path / "another user"))
    assert token not in serve("view", finished, "--port", urlsplit(url).port)


def test_a_key_that_others_could_read_is_replaced(tmp_path):
    key, file = user_key(tmp_path), tmp_path / "page.key"
    assert user_key(tmp_path) == key and file.stat().st_mode & 0o777 == 0o600
    file.chmod(0o644)
    assert user_key(tmp_path) != key and file.stat().st_mode & 0o777 == 0o600


def test_a_signal_that_is_handled_late_still_stops_the_server(finished):
    server, was_stuck = Server(Documents(finished), Address(b"key", finished)), Event()

    def stop_late(*_):
        time.sleep(_WAKE_SECONDS)  # as on a busy machine
        server.stop()

    rescue = Timer(30, server.ask, [was_stuck.set])
    rescue.start()
    usual = signal.signal(signal.SIGALRM, stop_late)
    signal.setitimer(signal.ITIMER_REAL, _WAKE_SECONDS / 4)
    server.run()
    signal.signal(signal.SIGALRM, usual)
    rescue.cancel()
    assert not was_stuck.is_set()
