"""The client of OSWorld's guest server. Whatever a guest answers is untrusted."""

import http.client
import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any, TypeVar

import msgspec

from osblind_gym.backends.docker.image import CONTEXT
from osblind_gym.backends.docker.lines import Line
from osblind_gym.errors import GuestError

T = TypeVar("T")

SERVER_PORT = 5000
CHROME_PORT = 9222
VLC_PORT = 8080
MAX_REPLY_BYTES = 64 << 20

_SEND = """
import json, sys, time, Xlib.display
perform(Xlib.display.Display(), json.loads("".join(sys.argv[1:])), lambda: time.sleep(0.3))
"""
_LONGEST_ARGUMENT = 100_000


class Ran(msgspec.Struct):
    output: str = ""
    error: str = ""
    returncode: int = 0


class _Tree(msgspec.Struct):
    xml: str = msgspec.field(name="AT")


class Guest:
    """It needs only OSWorld's own routes."""

    LONGEST_COMMAND = 250
    """In seconds. The server gives up on a command after 240."""

    def __init__(
        self, line: Line, screen_size: tuple[int, int], timeout: float, *, has_network: bool
    ) -> None:
        self.line, self.screen_size, self.has_network = line, screen_size, has_network
        self._timeout = timeout

    def call(
        self,
        path: str,
        body: object = None,
        *,
        form: Mapping[str, Any] | None = None,
        method: str = "",
        port: int = SERVER_PORT,
        patience: float = 0,
    ) -> bytes:
        """`patience` is how many seconds the call may take beyond the env's timeout."""
        from urllib3 import encode_multipart_formdata

        data, kind = None if body is None else json.dumps(body).encode(), "application/json"
        if form:
            data, kind = encode_multipart_formdata(form)
        name = path.partition("?")[0]
        try:
            with closing(http.client.HTTPConnection("localhost", port)) as connection:
                connection.sock = self.line.connect(port)
                connection.sock.settimeout(self._timeout + patience)
                verb = method or ("POST" if data else "GET")
                # A route that does not read the body may have answered before that is sent.
                with suppress(BrokenPipeError):
                    connection.request(verb, path, data, {"Content-Type": kind})
                with connection.getresponse() as response:
                    reply = response.read(MAX_REPLY_BYTES)
                    is_cut = bool(response.length)
        except (OSError, http.client.HTTPException) as error:
            self.line.require_open()
            raise GuestError(
                f"The guest did not answer {name}: {str(error) or repr(error)}."
            ) from None
        if response.status != 200:
            said = reply[:400].decode(errors="replace").strip()
            raise GuestError(f"The guest answered {name} with {response.status}: {said}")
        if is_cut:
            self.line.require_open()
            raise GuestError(f"The guest's answer to {name} broke off, or is too long.")
        return reply

    def ask(self, shape: type[T], path: str, body: object = None, **options: Any) -> T:
        try:
            return msgspec.json.decode(self.call(path, body, **options), type=shape)
        except (msgspec.DecodeError, UnicodeError) as error:
            raise GuestError(f"The guest's answer to {path} is malformed: {error}.") from None

    def execute(self, command: str | Sequence[str], *, shell: bool = False) -> Ran:
        asked = {"command": command, "shell": shell}
        return self.ask(Ran, "/execute", asked, patience=self.LONGEST_COMMAND)

    def require(self, *command: str) -> str:
        """Runs a command that must succeed, and returns its output."""
        ran = self.execute(command)
        if ran.returncode:
            raise GuestError(f"{command[0]} failed in the guest: {ran.error.strip()[-400:]}")
        return ran.output

    def launch(self, command: str | Sequence[str], *, shell: bool = False) -> None:
        self.call("/setup/launch", {"command": command, "shell": shell})

    def upload(self, path: str, content: bytes) -> None:
        form = {"file_path": path, "file_data": ("file", content)}
        self.call("/setup/upload", form=form, patience=self.LONGEST_COMMAND)

    def open(self, path: str) -> None:
        self.call("/setup/open_file", {"path": path}, patience=self.LONGEST_COMMAND)

    def screenshot(self) -> bytes:
        return self.call("/screenshot")

    def accessibility(self) -> str:
        return self.ask(_Tree, "/accessibility", patience=60).xml

    def send(self, events: Sequence[Sequence[Any]]) -> None:
        """The code is ours. An agent's action reaches the guest only as data."""
        data, size = json.dumps(events), _LONGEST_ARGUMENT
        parts = (data[start : start + size] for start in range(0, len(data), size))
        self.require("python", "-c", (CONTEXT / "devices.py").read_text() + _SEND, *parts)

    def settle(self, quiet: float, cap: float) -> None:
        """Until the screen has not changed for `quiet` seconds, or at most for `cap`."""
        # This server cannot tell whether an app is still at work, so it is given longer.
        deadline, before = time.monotonic() + cap, self.screenshot()
        while time.monotonic() < deadline:
            time.sleep(max(quiet, 0.5))
            if before == (before := self.screenshot()):
                return


class SiteFile(msgspec.Struct):
    name: str
    content: bytes


class SiteRequest(msgspec.Struct):
    number: int
    url: str
    method: str
    form: dict[str, str]
    files: list[SiteFile]
    raw: str


class _Settled(msgspec.Struct):
    requests: list[SiteRequest]


class OwnGuest(Guest):
    """Our image, whose further routes are quicker and carry the World's sites."""

    serve: Callable[[SiteRequest], dict[str, Any]] | None = None

    def send(self, events: Sequence[Sequence[Any]]) -> None:
        self.call("/osblind/input", events, patience=self.LONGEST_COMMAND)

    def settle(self, quiet: float, cap: float) -> None:
        """The sites are served meanwhile, on this thread, so the World changes only in a step."""
        deadline, answers = time.monotonic() + cap, list[dict[str, Any]]()
        while True:
            left = deadline - time.monotonic()
            asked = {"quiet": quiet, "cap": left, "answers": answers}
            requests = self.ask(_Settled, "/osblind/settle", asked, patience=cap).requests
            if not requests or not self.serve:
                return
            answers = [self.serve(request) | {"number": request.number} for request in requests]
