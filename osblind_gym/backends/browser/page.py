"""One env's page in the shared browser, in a context of its own."""

import json
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, TypeVar

import msgspec

from osblind_gym.backends.browser.chromium import LAUNCH_SECONDS, shared_chromium
from osblind_gym.backends.browser.connection import Call, Json
from osblind_gym.errors import BackendError, PageHangError

T = TypeVar("T")

PROBE_SECONDS = 2
_PNG = {"format": "png", "optimizeForSpeed": True}


class Frame(msgspec.Struct, rename="camel"):
    """The answer to either way of capturing one."""

    screenshot_data: bytes = b""
    data: bytes = b""

    @property
    def png(self) -> bytes:
        return self.screenshot_data or self.data


class Page:
    def __init__(self, timeout: float) -> None:
        self._chromium = shared_chromium(self)
        self.chromium_version = self._chromium.version
        self._timeout = timeout
        self._context = self._session = self._scripts = ""
        self.shrink = 1
        """How many times smaller than the screen it draws. Only controlled frames can be."""

    def open(self, document: str, size: tuple[int, int], shrink: int) -> None:
        chromium, (width, height) = self._chromium, size
        self.shrink = shrink if chromium.controls_frames else 1
        while chromium.abandoned:
            self._dispose(chromium.abandoned.pop())
        context = chromium.call("Target.createBrowserContext", {}, self._timeout)
        self._context = context["browserContextId"]
        self._abandon = weakref.finalize(self, chromium.abandoned.append, self._context)
        # Starting a renderer may take longer than a step is allowed to.
        timeout, self._timeout = self._timeout, max(self._timeout, LAUNCH_SECONDS)
        blank: Json = {"url": "about:blank", "newWindow": True}
        # A smaller window would hide changes: Chromium reports only those that fall inside it.
        blank |= {"width": width // self.shrink, "height": height // self.shrink}
        blank["enableBeginFrameControl"] = chromium.controls_frames
        target = self.call("Target.createTarget", **context, **blank)["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)[
            "sessionId"
        ]
        metrics: Json = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        if self.shrink > 1:
            metrics |= {"scale": 1 / self.shrink, "dontSetVisibleSize": True}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Inspector.enable")
        self.call("Page.setDocumentContent", frameId=target, html=document)
        self._scripts = self.call("Runtime.evaluate", expression="desktop")["result"]["objectId"]
        # Chromium holds input back until a page has been drawn once.
        self.capture(lambda: None)
        self._timeout = timeout

    def send(self, method: str, **params: Any) -> Call:
        return self._chromium.connection.send(method, params, self._session)

    def send_mouse(self, params: Json) -> Call:
        point = {axis: params[axis] / self.shrink for axis in "xy"}
        return self.send("Input.dispatchMouseEvent", **params | point)

    def wait(self, call: Call, shape: Any = Json) -> Any:
        try:
            return self._chromium.connection.wait(call, self._timeout, shape)
        except TimeoutError:
            self._chromium.call("Browser.getVersion", {}, PROBE_SECONDS)
            raise PageHangError(f"The page did not answer within {self._timeout:g} s.") from None

    def call(self, method: str, **params: Any) -> Any:
        return self.wait(self.send(method, **params))

    def request(self, function: str, *args: Any) -> Call:
        """Starts a call to one of the desktop's scripts.

        The arguments travel as data: V8 would compile, and keep, every new piece of source.
        """
        return self.send(
            "Runtime.callFunctionOn",
            objectId=self._scripts,
            functionDeclaration="function (name, args) { return this[name](...JSON.parse(args)); }",
            arguments=[{"value": function}, {"value": json.dumps(args)}],
            returnByValue=True,
        )

    def value(self, call: Call) -> Any:
        answer = self.wait(call)
        result = answer["result"]
        if "exceptionDetails" in answer:
            raise BackendError(f"The desktop's script failed: {result.get('description')}")
        return result.get("value")

    def tick(self) -> None:
        """Runs a frame without drawing it. Free frames run by themselves."""
        if self._chromium.controls_frames:
            with self._turn_to_draw():
                self.call("HeadlessExperimental.beginFrame", noDisplayUpdates=True)

    def may_look_different(self) -> bool:
        """Since the last frame that was drawn. A frame with nothing to draw costs little."""
        if not self._chromium.controls_frames:
            return True
        with self._turn_to_draw():
            return bool(self.call("HeadlessExperimental.beginFrame")["hasDamage"])

    def run_frames_until(self, call: Call) -> None:
        """For input that Chromium delivers only with a frame."""
        while self._chromium.controls_frames and call.answer is None:
            self.tick()

    def capture(self, meanwhile: Callable[[], T]) -> tuple[bytes, T]:
        """A frame as PNG, and the result of other work that is done while Chromium draws it."""
        with self._turn_to_draw():
            frame = self._request_frame()
            result = meanwhile()
            deadline = time.monotonic() + self._timeout
            # A new page has no surface to copy for its first frame or two.
            while not (png := self.wait(frame, Frame).png):
                if time.monotonic() > deadline:
                    raise BackendError("The browser drew no frame.")
                frame = self._request_frame()
        return png, result

    def close(self) -> None:
        if self._context and self._abandon.detach():
            self._dispose(self._context)
        self._chromium.release(self)

    def _dispose(self, context: str) -> None:
        with suppress(BackendError):
            params = {"browserContextId": context}
            self._chromium.call("Target.disposeBrowserContext", params, self._timeout)

    def _request_frame(self) -> Call:
        if self._chromium.controls_frames:
            return self.send("HeadlessExperimental.beginFrame", screenshot=_PNG)
        return self.send("Page.captureScreenshot", **_PNG)

    @contextmanager
    def _turn_to_draw(self) -> Iterator[None]:
        with self._chromium.frame_lock or nullcontext():
            try:
                yield
            except BaseException:
                # An unfinished frame would spoil the next page's.
                self.close()
                raise
