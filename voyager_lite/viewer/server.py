"""Serving the page on localhost, to requests that carry the access token."""

import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from hmac import compare_digest
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Empty, Queue
from threading import Thread
from typing import Any

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.parsing.programs import MAX_SOURCE
from voyager_lite.store.codec import compact
from voyager_lite.viewer.address import Address
from voyager_lite.viewer.documents import Documents
from voyager_lite.viewer.html import page

#: Room for the longest program, even with every character escaped.
MAX_BODY = 8 * MAX_SOURCE
#: How often an idle server checks whether it is to stop.
_WAKE_SECONDS = 0.2
CommandHandler = Callable[[bytes], object]


class Server(ThreadingHTTPServer):
    """Other threads receive requests. Each is answered in the thread that calls `run`, because a
    run's database and sandbox belong to the thread that opened them."""

    # On Windows, this option would let two servers share a port.
    allow_reuse_address = os.name != "nt"

    def __init__(
        self,
        documents: Documents,
        address: Address,
        port: int = 0,
        handle_command: CommandHandler | None = None,
    ) -> None:
        """Listen on `port` or, if that is 0, on the first free port of `address`."""
        for candidate in [port] if port else address.ports():
            try:
                super().__init__(("127.0.0.1", candidate), _Handler)
                break
            except (OSError, OverflowError) as error:
                problem = f"cannot serve on port {candidate}: {error}"
        else:
            raise BadInput(problem)
        self.documents, self.handle_command = documents, handle_command
        self.hosts = [f"{name}:{candidate}" for name in ("127.0.0.1", "localhost")]
        # The token is in the path. A cookie would also be sent to every other port of this machine.
        self.token = address.token(candidate)
        self.url = f"http://{self.hosts[0]}/{self.token}/"
        # Not a SimpleQueue, whose `get` waits for ever if its timeout passes in a signal handler.
        self._jobs: Queue[tuple[Callable[[], object], Future[object]]] = Queue()
        self._stopping = False

    def run(self) -> None:
        """Answer until `stop` is called."""
        Thread(target=self.serve_forever, args=(_WAKE_SECONDS,), daemon=True).start()
        try:
            while not self._stopping:
                with suppress(Empty):
                    job, answer = self._jobs.get(timeout=_WAKE_SECONDS)
                    try:
                        answer.set_result(job())
                    except Exception as error:
                        answer.set_exception(error)
        finally:
            self.shutdown()
            self.server_close()

    def stop(self) -> None:
        """End `run` after the current request is answered. A signal handler may call this."""
        self._stopping = True

    def ask(self, job: Callable[[], object]) -> object:
        answer: Future[object] = Future()
        self._jobs.put((job, answer))
        return answer.result()


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def parse_request(self) -> bool:
        """Refuse a request without the token, whatever its method and path."""
        if not super().parse_request():
            return False
        token, slash, self.route = self.path.partition("?")[0].removeprefix("/").partition("/")
        if not (slash and compare_digest(token.encode(), self.server.token.encode())):
            self._send(HTTPStatus.FORBIDDEN, "Open the whole address that the command printed.")
        elif not self._is_ours():
            self._send(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        else:
            return True
        return False

    def do_GET(self) -> None:
        documents = self.server.documents
        if self.route:
            self._answer(lambda: documents.get(self.route.removeprefix("data/")))
        else:
            text = page(documents.folder, playable=documents.playable)
            self._send(HTTPStatus.OK, text, "text/html")

    def do_POST(self) -> None:
        handle_command, length = self.server.handle_command, self.headers.get("Content-Length", "")
        # Requiring JSON blocks cross-site form posts, even from a browser that sends no Origin.
        if self.headers.get_content_type() != "application/json":
            self._send(HTTPStatus.FORBIDDEN, "This server answers only its own page.")
        elif handle_command is None or self.route != "play":
            self._send(HTTPStatus.METHOD_NOT_ALLOWED, "This run is served read-only.")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_BODY):
            self._send(HTTPStatus.BAD_REQUEST, f"A command has at most {MAX_BODY:,} bytes.")
        else:
            body = self.rfile.read(int(length))
            self._answer(lambda: handle_command(body))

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
            "Referrer-Policy": "same-origin",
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
