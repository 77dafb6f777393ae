"""BrowserGym with its sleeps at zero. It runs in its own venv, and answers one request a line."""

import json
import logging
import sys
import time
import zlib

from browsergym.core.action.highlevel import HighLevelActionSet
from browsergym.core.env import BrowserEnv
from browsergym.core.task import OpenEndedTask
from playwright.sync_api import BrowserType

logging.disable(logging.WARNING)
url, chromium = sys.argv[1:3]
width, height = map(int, sys.argv[3:])
# Its chat window takes no launch options, so the same Chromium is set for every launch.
launch = BrowserType.launch
BrowserType.launch = lambda self, **options: launch(self, **options, executable_path=chromium)

env = BrowserEnv(
    OpenEndedTask,
    task_kwargs={"start_url": url, "goal": "Read the mail."},
    # Its screenshot drops the emulated viewport, so the window has to be that size too.
    resizeable_window=True,
    viewport={"width": width, "height": height},
    slow_mo=0,
    pre_observation_delay=0,
    action_mapping=HighLevelActionSet("coord").to_python_code,
)
for line in sys.stdin:
    click = json.loads(line)
    start = time.perf_counter()
    observation = (env.step("mouse_click({}, {})".format(*click)) if click else env.reset())[0]
    seconds = time.perf_counter() - start
    if observation["last_action_error"]:
        sys.exit(observation["last_action_error"])
    if observation["screenshot"].shape != (height, width, 3):
        sys.exit(f"The screenshot is {observation['screenshot'].shape}.")
    print(json.dumps([seconds, zlib.crc32(observation["screenshot"].tobytes())]), flush=True)
env.close()
