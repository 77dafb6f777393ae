"""One env's page in the shared browser, in a context of its own."""

import base64
import json
import weakref
from contextlib import suppress
from typing import Any

import pyspng

from osblind_gym.backends import Screenshot
from osblind_gym.backends.browser.chromium import LAUNCH_SECONDS, shared_chromium
from osblind_gym.backends.browser.connection import Call, Json
from osblind_gym.errors import BackendError, PageHangError

PROBE_SECONDS = 2
_PNG = {"format": "png", "optimizeForSpeed": True}
_FRAME_ATTEMPTS = 10


class Page:
    def __init__(self, size: tuple[int, int], timeout: float) -> None:
        self.chromium = shared_chromium(self)
        self._size = size
        self._timeout = timeout
        self._context = self._session = ""

    def open(self, document: str) -> None:
        chromium, (width, height) = self.chromium, self._size
        while chromium.abandoned:
            self._dispose(chromium.abandoned.pop())
        timeout, self._timeout = self._timeout, max(self._timeout, LAUNCH_SECONDS)
        self._context = chromium.call("Target.createBrowserContext", {}, timeout)[
            "browserContextId"
        ]
        self._abandon = weakref.finalize(self, chromium.abandoned.append, self._context)
        wanted: Json = {"url": "about:blank", "browserContextId": self._context}
        if chromium.controls_frames:
            wanted |= {"width": width, "height": height, "enableBeginFrameControl": True}
        target = chromium.call("Target.createTarget", wanted, self._timeout)["targetId"]
        attach = {"targetId": target, "flatten": True}
        self._session = chromium.call("Target.attachToTarget", attach, self._timeout)["sessionId"]
        if not chromium.controls_frames:
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.call("Inspector.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Page.setDocumentContent", frameId=target, html=document)
        # Chromium holds input back until a page has been drawn once.
        self.pixels(self.request_pixels())
        self._timeout = timeout

    def send(self, method: str, **params: Any) -> Call:
        return self.chromium.connection.send(method, params, self._session)

    def wait(self, call: Call) -> Json:
        try:
            return self.chromium.connection.wait(call, self._timeout)
        except TimeoutError:
            self.chromium.call("Browser.getVersion", {}, PROBE_SECONDS)
            raise PageHangError(f"The page did not answer within {self._timeout:g} s.") from None

    def call(self, method: str, **params: Any) -> Json:
        return self.wait(self.send(method, **params))

    def request(self, function: str, *args: Any) -> Call:
        """Starts a call to one of the desktop's scripts. Arguments travel as JSON."""
        expression = f"{function}(...{json.dumps(args)})"
        return self.send("Runtime.evaluate", expression=expression, returnByValue=True)

    def value(self, call: Call) -> Any:
        answer = self.wait(call)
        if "exceptionDetails" in answer:
            raise BackendError(
                f"The desktop's script failed: {answer['result'].get('description')}"
            )
        return answer["result"].get("value")

    def run_frames_until(self, call: Call) -> None:
        """For input that Chromium delivers only with a frame."""
        while self.chromium.controls_frames and call.answer is None:
            self.call("HeadlessExperimental.beginFrame", noDisplayUpdates=True)

    def request_pixels(self) -> Call:
        if self.chromium.controls_frames:
            return self.send("HeadlessExperimental.beginFrame", screenshot=_PNG)
        return self.send("Page.captureScreenshot", **_PNG)

    def pixels(self, call: Call) -> Screenshot:
        for _ in range(_FRAME_ATTEMPTS):
            answer = self.wait(call)
            # A new page has no surface to copy for its first frame or two.
            if data := answer.get("screenshotData") or answer.get("data"):
                image: Screenshot = pyspng.load(base64.b64decode(data), "RGB")
                return image
            call = self.request_pixels()
        raise BackendError("The browser drew no frame.")

    def close(self) -> None:
        if self._context:
            self._abandon.detach()
            self._dispose(self._context)
        self.chromium.release(self)

    def _dispose(self, context: str) -> None:
        with suppress(BackendError):
            params = {"browserContextId": context}
            self.chromium.call("Target.disposeBrowserContext", params, self._timeout)
