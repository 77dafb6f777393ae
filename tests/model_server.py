"""A model server on loopback. Like the real ones, it refuses requests that break the rules."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from api_rules import RULES

USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "input_tokens": 100, "output_tokens": 10}
USAGE["total_tokens"] = 110
# The server has no TLS, and each new client would spend 40 ms on reading certificates.
NO_CERTIFICATES = {"SSL_CERT_FILE": "", "SSL_CERT_DIR": str(Path(__file__).parent)}


def completion(text, finish_reason="stop", **more):
    message = {"role": "assistant", "content": text, **more}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    return 200, {"id": "1", "object": "chat.completion", "choices": [choice], "usage": USAGE}


def message(*blocks, stop_reason=None, **more):
    """Anthropic's reply."""
    content = [{"type": "text", "text": b} if isinstance(b, str) else b for b in blocks]
    usual = "tool_use" if any(block["type"] == "tool_use" for block in content) else "end_turn"
    reply = {"id": "m", "type": "message", "role": "assistant", "content": content, "usage": USAGE}
    return 200, reply | {"stop_reason": stop_reason or usual, **more}


def response(*items, **more):
    """The Responses API's reply."""
    parts = [
        {"type": "message", "content": [{"type": "output_text", "text": i}]}
        if isinstance(i, str)
        else i
        for i in items
    ]
    return 200, {
        "object": "response",
        "status": "completed",
        "output": parts,
        "usage": USAGE,
        **more,
    }


def failure(status, text="No."):
    return status, {"type": "error", "error": {"message": text}}


@contextmanager
def serving(answer):
    """Yields the URL and the requests so far. `answer` maps a request to a status and a reply."""
    requests, broken = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            path = self.path.partition("?")[0]
            request = body | {"path": path, "key": self.headers["Authorization"]}
            request["headers"] = self.headers.items()
            request["betas"] = self.headers.get("anthropic-beta", "").split(",")
            try:
                RULES.get(path, lambda request, earlier: None)(request, requests)
                status, reply = answer(request)
            except Exception as error:
                broken.append(error)
                status, reply = failure(400, repr(error))
            if path == "/v1/responses" and status == 200 and isinstance(reply, dict):
                reply = reply | {"id": f"resp_{len(requests)}"}
            requests.append(request | {"reply": reply})
            data = reply.encode() if isinstance(reply, str) else json.dumps(reply).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.send_header("retry-after", "0.01")
                self.end_headers()
                self.wfile.write(data)

        def do_GET(self):
            self.do_POST()

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            with pytest.MonkeyPatch.context() as patch:
                for name, value in NO_CERTIFICATES.items():
                    patch.setenv(name, value)
                yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
            thread.join()
    if broken:
        raise broken[0]
