"""Servers that drip."""

import socket
import threading
from contextlib import suppress

import pytest
from mind import Mind

from osblind_gym.errors import ModelError


@pytest.fixture
def drip():
    """A server that sends a start, and then a byte at a time until the test is over."""
    over, threads = threading.Event(), []

    def send(listener, start):
        with listener, listener.accept()[0] as client, suppress(ConnectionError):
            client.recv(1 << 20)
            client.sendall(start)
            while not over.wait(0.02):
                client.sendall(b" ")

    def serve(start):
        listener = socket.create_server(("127.0.0.1", 0))
        threads.append(threading.Thread(target=send, args=(listener, start), daemon=True))
        threads[-1].start()
        return f"http://127.0.0.1:{listener.getsockname()[1]}/v1"

    yield serve
    over.set()


BODY = b"HTTP/1.1 200 OK\r\nContent-Length: 999999\r\n\r\n"


@pytest.mark.parametrize("family", ["chat", "claude"])
@pytest.mark.parametrize("start", [BODY, BODY.replace(b"200", b"500"), b"HTTP/1.1 200 OK\r\nA: b"])
def test_the_timeout_bounds_a_server_that_drips(drip, family, start):
    with pytest.raises(ModelError, match=r"timed out after 0\.2 s"):
        Mind(family, base_url=drip(start), timeout=0.2, retries=0).act()


def test_a_step_has_a_deadline_of_its_own(drip):
    with pytest.raises(ModelError, match="step timed out"):
        Mind("chat", base_url=drip(BODY), step_timeout=0.3).act()
