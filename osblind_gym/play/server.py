"""Serves one session on loopback."""

import json
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from osblind_gym.errors import SettingError
from osblind_gym.play.session import Report, Session
from osblind_gym.world.web import host_of

MAX_REQUEST_BYTES = 4 * 1024 * 1024


class PlayServer(ThreadingHTTPServer):
    def __init__(self, session: Session, port: int = 0) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise SettingError(f"Cannot listen on port {port}: {error.strerror}.") from error
        self.session = session
        self.lock = threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: PlayServer

    def do_GET(self) -> None:
        if self._is_addressed():
            with self.server.lock:
                self._reply("text/html", self.server.session.document())

    def do_POST(self) -> None:
        if not self._is_addressed():
            return
        try:
            length = int(self.headers.get("Content-Length", ""))
            if not 0 <= length <= MAX_REQUEST_BYTES:
                self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
                return
            report = Report.model_validate_json(self.rfile.read(length))
        except ValueError:
            self.send_error(HTTPStatus.BAD_REQUEST)
            return
        with self.server.lock:
            self._reply("application/json", json.dumps(self.server.session.answer(report)))

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _is_addressed(self) -> bool:
        """Other sites in the person's browser can reach loopback too.

        They cannot send a loopback `Host`, read the answer and post JSON all at once.
        """
        is_local = host_of(f"//{self.headers.get('Host', '')}") in ("127.0.0.1", "localhost")
        is_json = self.command == "GET" or self.headers.get_content_type() == "application/json"
        if self.path != "/":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif not (is_local and is_json):
            self.send_error(HTTPStatus.FORBIDDEN)
        else:
            return True
        return False

    def _reply(self, kind: str, text: str) -> None:
        body = text.encode(errors="replace")
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
