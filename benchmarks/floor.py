"""The least that Chromium needs for a click and an observation of the same two screens.

No world, judge or parser runs. Both screens are already in the page, and a click swaps them.
"""

import json
import socket
import subprocess
import tempfile

import pyspng
from msgspec import Raw
from scene import SIZE, make_env

from osblind_gym.apps.rendering import desktop_document
from osblind_gym.backends.browser.chromium import CONTROLLED_FRAMES, FLAGS, FREE_FRAMES
from osblind_gym.backends.browser.connection import Connection
from osblind_gym.backends.browser.locate import find_chromium
from osblind_gym.backends.browser.page import Frame

PNG = {"format": "png", "optimizeForSpeed": True}
SWAP = """{
  const screens = %s;
  let turn = 0;
  desktop.apply({ ...screens[1], whole: true });
  addEventListener("click", (event) => {
    event.preventDefault();
    event.stopPropagation();
    desktop.apply(screens[turn++ %% 2]);
  }, true);
}"""


def record_screens(clicks):
    screens = []
    with make_env("a11y_tree") as env:
        for x, y in clicks:
            env.step(f"pyautogui.click({x}, {y})")
            screens.append(env.unwrapped.record.scene.desktop.patch(whole=True) | {"whole": False})
    return screens


class Floor:
    def __init__(self, screens, *, begin_frame):
        self.begin_frame = begin_frame
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, "--no-sandbox", f"--user-data-dir={self.profile.name}"]
        ours, theirs = socket.socketpair()
        theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 22)
        launcher = ["sh", "-c", 'exec "$@" 3<&0 4>&0 </dev/null', "sh", find_chromium()]
        with theirs:
            self.process = subprocess.Popen(
                [*launcher, *flags, *(CONTROLLED_FRAMES if begin_frame else FREE_FRAMES)],
                stdin=theirs,
                stderr=subprocess.DEVNULL,
            )
        self.connection, self.session = Connection(ours), ""
        window = {"width": SIZE[0], "height": SIZE[1], "enableBeginFrameControl": begin_frame}
        target = self.call("Target.createTarget", url="about:blank", **window)["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)[
            "sessionId"
        ]
        metrics = {"width": SIZE[0], "height": SIZE[1], "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.call("Page.setDocumentContent", frameId=target, html=desktop_document())
        self.call("Runtime.evaluate", expression=SWAP % json.dumps(screens))
        for _ in range(3):
            self.wait(self.request_frame())

    def send(self, method, **params):
        return self.connection.send(method, params, self.session)

    def wait(self, call, shape=dict):
        return self.connection.wait(call, 30, shape)

    def call(self, method, **params):
        return self.wait(self.send(method, **params))

    def request_frame(self):
        if self.begin_frame:
            return self.send("HeadlessExperimental.beginFrame", screenshot=PNG)
        return self.send("Page.captureScreenshot", **PNG)

    def step(self, x, y):
        press = {"x": x, "y": y, "button": "left", "clickCount": 1}
        self.send("Input.dispatchMouseEvent", type="mousePressed", **press)
        self.call("Input.dispatchMouseEvent", type="mouseReleased", **press)
        frame = self.request_frame()
        boxes = self.send("DOMSnapshot.captureSnapshot", computedStyles=[])
        self.wait(self.send("Accessibility.getFullAXTree"), Raw)
        self.wait(boxes, Raw)
        return pyspng.load(self.wait(frame, Frame).png, "RGB")

    def close(self):
        self.connection.close()
        self.process.wait()
        self.profile.cleanup()
