"""A real HTTP server on a free loopback port, scripted by path.

with LoopbackServer() as server:
    server.route("/rates", Response(status=429, headers={"Retry-After": "0"}), Response(b"1.5"))
    server.route("/search", lambda request: Response({"echo": request.json()}))
"""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    def json(self):
        return json.loads(self.body)

    def form(self):
        return dict(parse_qsl(self.body.decode()))


@dataclass
class Response:
    body: object = b""
    """Bytes, text, or anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drop: bool = False
    """Close the connection without answering."""


class LoopbackServer:
    def __init__(self):
        self.requests = []
        self._routes = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def route(self, path, *replies):
        """Each reply is a Response or a function of the Request. They are used in turn, and the last repeats."""
        self._routes[path] = list(replies)
        return self.url + path

    def calls(self, path):
        return [request for request in self.requests if request.path == path]

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            replies = self._routes.get(request.path, [Response(status=404)])
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        response = reply(request) if callable(reply) else reply
        self._closing.wait(response.delay)
        return response

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        response = self.server.script.answer(
            Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, sent)
        )
        if response.drop:
            return
        body, headers = response.body, dict(response.headers)
        if not isinstance(body, bytes | str):
            body = json.dumps(body, ensure_ascii=False)
            headers.setdefault("Content-Type", "application/json")
        content = body.encode() if isinstance(body, str) else body
        # The client may have timed out, or stopped reading at its size cap.
        with contextlib.suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in {"Content-Length": len(content), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass
