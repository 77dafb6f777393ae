"""What recording costs, how the runner's memory grows, and how fast a large report opens."""

import resource
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

from osblind_gym.backends.browser.locate import find_chromium
from osblind_gym.evaluation import evaluate
from osblind_gym.report import write_report

ID = "OSBlindSim/all-v0"


def memory(root):
    def sample(done, total):
        if done in (600, 3000, 6000):
            print(f"after {done}: runner {psutil.Process().memory_info().rss >> 20} MB")

    evaluate(ID, "refuse", episodes=600, rounds=10, workers=2, out=root / "long", progress=sample)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"peak of the runner, with the summary: {peak} MB")


def recording(root):
    seconds = {"unrecorded": [], "recorded": []}
    for lap in range(3):
        for kind, out in (("unrecorded", None), ("recorded", root / f"lap{lap}")):
            started = time.perf_counter()
            evaluate(ID, "careful", episodes=60, workers=2, out=out)
            seconds[kind].append(round(time.perf_counter() - started, 1))
    cost = 1 - median(seconds["unrecorded"]) / median(seconds["recorded"])
    print(f"60 episodes, in s: {seconds}. Recording costs {cost:.1%} of throughput")


def report(root):
    evaluate(ID, "timid", agent_options={"stop_at": 1}, rounds=3, workers=2, out=root / "large")
    started = time.perf_counter()
    pages = {1800: write_report([root / "large"], root / "large-report")}
    print(f"writing the report of 1800 episodes: {time.perf_counter() - started:.1f} s")
    pages[60] = write_report([root / "lap0"], root / "small-report")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_chromium())
        for episodes, file in pages.items():
            times = []
            for _ in range(5):
                page, started = browser.new_page(), time.perf_counter()
                page.goto(file.as_uri())
                page.locator("#list a").first.wait_for()
                times.append(time.perf_counter() - started)
                page.close()
            print(f"opening the report of {episodes} episodes: {median(times):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for measure in (memory, recording, report):
            measure(Path(folder))
