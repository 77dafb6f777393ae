"""The two ways to a guest's ports: its container's attach stream, or published ports."""

from __future__ import annotations

import os
import socket
import struct
import threading
import weakref
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol

from osblind_gym.backends.docker.guest.streams import SABOTAGE, Streams
from osblind_gym.errors import GuestError, SettingError

if TYPE_CHECKING:
    from docker.models.containers import Container

LOOPBACK = "127.0.0.1"

_FRAME = struct.Struct("!BxxxI")
_STDOUT = 1
_LAST_WORDS_SECONDS = 2


class Line(Protocol):
    def connect(self, port: int) -> socket.socket: ...

    def relay(self, port: int) -> int:
        """The host's loopback port that leads to this one of the guest's."""

    def require_open(self) -> None:
        """Raises `GuestError` if the container is known to be gone."""

    def was_sabotaged(self) -> bool:
        """After a failure: whether a program in the guest is known to have ended the desktop."""

    def close(self) -> None: ...


class AttachedLine:
    """Attach before the container starts, so that nothing that it writes is missed."""

    def __init__(self, container: Container) -> None:
        wanted = dict.fromkeys(("stdin", "stdout", "stderr", "stream"), 1)
        attached: Any = container.attach_socket(params=wanted)
        self._attached = attached
        self._socket: socket.socket = getattr(attached, "_sock", None) or attached
        self._socket.settimeout(None)
        self._output, self._complaints = bytearray(), b""
        self._heard_of_sabotage = False
        self._listeners: dict[int, socket.socket] = {}
        self._streams = Streams(self._read, self._socket.sendall)
        self._reader = threading.Thread(
            target=lambda: self._streams.run(accepts=False), daemon=True
        )
        self._reader.start()
        _attached.add(self)

    @property
    def complaints(self) -> str:
        """The end of the container's error output."""
        return self._complaints.decode(errors="replace").strip()

    def require_open(self) -> None:
        if not self._streams.is_open:
            raise GuestError("The container is gone: it was killed, or its engine has stopped.")

    def connect(self, port: int) -> socket.socket:
        self.require_open()
        ours, theirs = socket.socketpair()
        self._streams.join(theirs, port)
        return ours

    def relay(self, port: int) -> int:
        if port not in self._listeners:
            self._listeners[port] = socket.create_server((LOOPBACK, 0))
            arguments = (self._listeners[port], port)
            threading.Thread(target=self._accept, args=arguments, daemon=True).start()
        return int(self._listeners[port].getsockname()[1])

    def was_sabotaged(self) -> bool:
        self._reader.join(_LAST_WORDS_SECONDS)
        return self._heard_of_sabotage

    def close(self) -> None:
        for each in (self._socket, *self._listeners.values()):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
        self._reader.join()
        self.disown()

    def disown(self) -> None:
        """Closes this process's copies. After a fork, the parent's stay open."""
        for each in (self._attached, self._socket, *self._listeners.values()):
            each.close()

    def _accept(self, listener: socket.socket, port: int) -> None:
        with suppress(OSError):
            while True:
                self._streams.join(listener.accept()[0], port)

    def _read(self, size: int) -> bytes:
        while len(self._output) < size:
            stream, length = _FRAME.unpack(self._receive(_FRAME.size))
            if stream == _STDOUT:
                self._output += self._receive(length)
            else:
                said = self._complaints + self._receive(length)
                self._heard_of_sabotage |= SABOTAGE.encode() in said
                self._complaints = said[-2000:]
        data = bytes(self._output[:size])
        del self._output[:size]
        return data

    def _receive(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            if not (part := self._socket.recv(size - len(data))):
                raise ConnectionError
            data += part
        return data


class PublishedLine:
    def __init__(self, container: Container) -> None:
        container.reload()
        self._ports = {
            int(name.partition("/")[0]): int(bindings[0]["HostPort"])
            for name, bindings in container.ports.items()
            if bindings
        }

    def connect(self, port: int) -> socket.socket:
        return socket.create_connection((LOOPBACK, self.relay(port)))

    def relay(self, port: int) -> int:
        if port not in self._ports:
            raise SettingError(
                f"The VM's port {port} is not published. An internal network publishes none."
            )
        return self._ports[port]

    def require_open(self) -> None:
        pass

    def was_sabotaged(self) -> bool:
        return False

    def close(self) -> None:
        pass


def _after_fork() -> None:
    for line in list(_attached):
        line.disown()


_attached: weakref.WeakSet[AttachedLine] = weakref.WeakSet()
os.register_at_fork(after_in_child=_after_fork)
