"""Serving the page to this machine alone."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.programs import MAX_SOURCE
from voyager_lite.store.codec import compact
from voyager_lite.viewer.documents import Documents
from voyager_lite.viewer.html import page

#: Room for the longest program, even with every character escaped.
MAX_BODY = 8 * MAX_SOURCE
Obey = Callable[[bytes], object]


class Server(ThreadingHTTPServer):
    """Threads only carry requests. Each is answered in the thread that calls `run`, because a
    run's database and sandbox belong to the thread that opened them."""

    def __init__(self, documents: Documents, port: int = 0, obey: Obey | None = None) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except (OSError, OverflowError) as error:
            raise BadInput(f"cannot serve on port {port}: {error}") from None
        self.documents, self.obey = documents, obey
        self.hosts = [f"{name}:{self.server_address[1]}" for name in ("127.0.0.1", "localhost")]
        self.url = f"http://{self.hosts[0]}/"
        self._jobs: SimpleQueue[tuple[Callable[[], object], Future[object]]] = SimpleQueue()

    def run(self) -> None:
        """Answer until interrupted."""
        Thread(target=self.serve_forever, daemon=True).start()
        try:
            while True:
                with suppress(Empty):  # on Windows, a wait with no end would not hear Ctrl-C
                    job, answer = self._jobs.get(timeout=0.5)
                    try:
                        answer.set_result(job())
                    except Exception as error:
                        answer.set_exception(error)
        finally:
            self.shutdown()
            self.server_close()

    def ask(self, job: Callable[[], object]) -> object:
        answer: Future[object] = Future()
        self._jobs.put((job, answer))
        return answer.result()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        documents, path = self.server.documents, self.path.partition("?")[0]
        if not self._is_ours():
            self._send(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        elif path == "/":
            self._send(HTTPStatus.OK, page(documents.folder), "text/html")
        else:
            self._answer(lambda: documents.get(path.removeprefix("/data/")))

    def do_POST(self) -> None:
        obey, length = self.server.obey, self.headers.get("Content-Length", "")
        # No other site's form can send JSON, even from a browser that gives no Origin.
        if not self._is_ours() or self.headers.get_content_type() != "application/json":
            self._send(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        elif obey is None or self.path != "/play":
            self._send(HTTPStatus.METHOD_NOT_ALLOWED, "This run can only be looked at.")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_BODY):
            self._send(HTTPStatus.BAD_REQUEST, f"A command has at most {MAX_BODY:,} bytes.")
        else:
            body = self.rfile.read(int(length))
            self._answer(lambda: obey(body))

    def _is_ours(self) -> bool:
        host = self.headers.get("Host", "").lower()
        return host in self.server.hosts and self.headers["Origin"] in (None, f"http://{host}")

    def _answer(self, job: Callable[[], object]) -> None:
        try:
            document = self.server.ask(job)
        except (BadInput, Stopped) as error:
            self._send(HTTPStatus.BAD_REQUEST, str(error))
            return
        if document is None:
            self._send(HTTPStatus.NOT_FOUND, "There is no such document.")
        else:
            self._send(HTTPStatus.OK, compact(document), "application/json")

    def _send(self, status: HTTPStatus, text: str, kind: str = "text/plain") -> None:
        body = text.encode(errors="replace")
        headers = {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": str(len(body)),
            "Cache-Control": "no-store",
            "X-Content-Type-Options": "nosniff",
            "X-Frame-Options": "DENY",
        }
        with suppress(ConnectionError):  # the page was closed meanwhile
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass
