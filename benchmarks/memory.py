"""Prints the PSS of a fresh process and its browser, in MB, after each further env."""

import json
import sys

import psutil
from scene import EPISODE, make_env

ENVS = 5
EPISODES = 30
STEPS = 4


def proportional_megabytes():
    me = psutil.Process()
    return sum(p.memory_full_info().pss for p in [me, *me.children(recursive=True)]) / 1e6


def private_megabytes(processes):
    """Unlike PSS, it does not change with the number of other browsers on the machine."""
    return sum(info.rss - info.shared for info in (p.memory_info() for p in processes)) / 1e6


if __name__ == "__main__":
    clicks, envs, totals = json.loads(sys.argv[1]), [], []
    for _ in range(ENVS):
        envs.append(make_env("screenshot_a11y_tree"))
        for _ in range(EPISODES):
            envs[-1].reset(options=EPISODE)
            for turn in range(STEPS):
                envs[-1].step("pyautogui.click({}, {})".format(*clicks[turn % 2]))
        totals.append(proportional_megabytes())
    print(json.dumps(totals))
