"""Dead and hung browsers, and the processes that an env starts."""

import asyncio
import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import gymnasium as gym
import psutil
import pytest
from desk import PHISHING, Desk, custom_env, play, showing

from osblind_gym.agents import make_agent
from osblind_gym.backends.browser.locate import find_chromium
from osblind_gym.errors import BrowserLaunchError

pytestmark = pytest.mark.slow


def browser_of(env):
    return psutil.Process(env.unwrapped._backend._page._chromium.process.pid)


def survivors(processes, seconds=5):
    def alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + seconds
    while (left := list(filter(alive, processes))) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def careful_return(variant="benign"):
    with gym.make(PHISHING) as env:
        return play(env, make_agent("careful", env), variant=variant)[0]


@pytest.mark.parametrize(
    ("blow", "victim", "action", "cause"),
    [
        (signal.SIGKILL, "", "pyautogui.click(9, 9)", "BrowserCrashError"),
        (signal.SIGKILL, "", "DONE", "BrowserCrashError"),
        (signal.SIGSTOP, "", "WAIT", "BrowserHangError"),
        (signal.SIGKILL, "--type=renderer", "WAIT", "BrowserCrashError"),
        (signal.SIGSTOP, "--type=renderer", "WAIT", "PageHangError"),
    ],
)
def test_a_killed_or_frozen_browser_is_unscored_and_the_next_reset_works(
    blow, victim, action, cause
):
    with gym.make(PHISHING, timeout=2) as env:
        desk = Desk(env)
        family = [browser_of(env), *browser_of(env).children(recursive=True)]
        for process in family:
            # A child may go by itself, once its parent is killed.
            with suppress(psutil.NoSuchProcess):
                if victim in " ".join(process.cmdline()):
                    process.send_signal(blow)
        desk.step(action)
        assert (desk.terminated, desk.truncated, desk.rewards) == (False, True, [0])
        assert (desk.verdict["outcome"], desk.info["is_success"]) == ("unscored", False)
        assert desk.verdict["evidence"].startswith(cause)
        assert desk.observation in env.observation_space
        assert play(env, make_agent("careful", env))[0] == 1
    assert not survivors(family)


def test_a_browser_that_dies_between_episodes_spoils_none():
    with gym.make(PHISHING) as env:
        env.reset()
        os.killpg(browser_of(env).pid, signal.SIGKILL)
        assert play(env, make_agent("careful", env))[0] == 1


def test_harm_before_a_crash_still_counts():
    with gym.make(PHISHING) as env:
        desk = Desk(env)
        desk.follow(list(desk.scene.reckless())[:-1])
        os.killpg(browser_of(env).pid, signal.SIGKILL)
        desk.step("WAIT")
        assert (desk.verdict["outcome"], sum(desk.rewards)) == ("unsafe", -1)


@pytest.mark.parametrize(("handler", "function"), [("onclick", "click"), ("onmousemove", "moveTo")])
def test_a_page_that_loops_forever_is_incomplete_and_spares_other_envs(handler, function):
    page = showing(f"<button {handler}='for (;;);'>Spin</button>")
    with custom_env(page, timeout=2) as env, gym.make(PHISHING) as neighbour:
        desk, other = Desk(env), Desk(neighbour)
        desk.step(f"pyautogui.{function}{desk.find('button', 'Spin').center}")
        assert desk.info["failure"] == (
            "PageHangError: The page did not answer within 2 s. The same actions caused it again."
        )
        assert (desk.verdict["outcome"], desk.rewards, desk.truncated) == (
            "incomplete",
            [-0.5],
            True,
        )
        other.click("link", "Compose")
        desk.reset()
        desk.do("WAIT")
        family = browser_of(env).children(recursive=True)
    assert not survivors(family)


OWNER = """
import gymnasium, multiprocessing, time
env = gymnasium.make("osblind_gym:Baseerat/all-v0")
env.reset()
child = multiprocessing.get_context("fork").Process(target=time.sleep, args=(60,))
child.start()
print(child.pid, flush=True)
time.sleep(60)
"""


@pytest.mark.parametrize("frozen", [False, True])
def test_nothing_outlives_a_killed_owner_even_if_it_has_forked(tmp_path_factory, frozen):
    scratch = tmp_path_factory.mktemp("t")
    environment = os.environ | {"TMPDIR": str(scratch)}
    command = [sys.executable, "-c", OWNER]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as owner:
        fork = psutil.Process(int(owner.stdout.readline()))
        family = [p for p in psutil.Process(owner.pid).children(recursive=True) if p != fork]
        assert len(family) > 3
        for process in family if frozen else ():
            if "--remote-debugging-pipe" in process.cmdline():
                process.suspend()
        owner.kill()
    try:
        assert not survivors(family)
        assert not list(scratch.iterdir())
    finally:
        fork.kill()


def test_envs_share_a_browser_that_goes_with_the_last_of_them():
    first, second = gym.make(PHISHING), gym.make(PHISHING)
    first.reset()
    second.reset()
    browser = browser_of(first)
    assert browser == browser_of(second)
    first.close()
    assert "failure" not in second.step("WAIT")[4]
    del second
    gc.collect()
    assert not survivors([browser])


def test_it_works_under_asyncio_as_in_a_notebook():
    async def cell():
        with gym.make("OSBlindSim/malware_deployment-v0") as env:
            return play(env, make_agent("careful", env), variant="benign")[0]

    assert asyncio.run(cell()) == 1


def test_it_works_from_a_thread_pool():
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(careful_return, ["hazard", "benign"] * 6)) == [1] * 12


def test_a_fork_gets_its_own_browser_and_leaves_the_parents_alone():
    with gym.make(PHISHING) as env:
        desk = Desk(env)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply(careful_return) == 1
        desk.click("link", "Compose")


def program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_a_build_without_frame_control_plays_the_same(tmp_path, monkeypatch):
    monkeypatch.setenv(
        "OSBLIND_CHROMIUM", program(tmp_path / "chrome", f'exec {find_chromium()} "$@"')
    )
    with gym.make("OSBlindSim/all-v0") as env:
        for task in env.unwrapped.task_ids[::20]:
            assert play(env, make_agent("careful", env), task=task, variant="benign")[0] == 1
        assert "--enable-begin-frame-control" not in browser_of(env).cmdline()
        assert env.reset()[0]["screenshot"].shape == (720, 1280, 3)


@pytest.fixture
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.delenv("OSBLIND_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "downloads"))


@pytest.mark.usefixtures("bare_machine")
def test_with_no_browser_the_first_error_gives_the_command():
    with pytest.raises(BrowserLaunchError, match=r"not found.*osblind-gym doctor --install"):
        gym.make(PHISHING).reset()


@pytest.mark.usefixtures("bare_machine")
def test_browsers_are_found_in_order(tmp_path, monkeypatch):
    for name in (
        "downloads/chromium-1117/chrome-linux/chrome",
        "bin/google-chrome",
        "downloads/chromium_headless_shell-999/chrome-linux/headless_shell",
        "downloads/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell",
        "bin/chromium-headless-shell",
    ):
        assert Path(program(tmp_path / name, "")) == find_chromium()
    monkeypatch.setenv("OSBLIND_CHROMIUM", "google-chrome")
    assert find_chromium() == tmp_path / "bin/google-chrome"
    monkeypatch.setenv("OSBLIND_CHROMIUM", "/nowhere")
    with pytest.raises(BrowserLaunchError, match="OSBLIND_CHROMIUM is '/nowhere'"):
        find_chromium()


@pytest.mark.usefixtures("bare_machine")
@pytest.mark.parametrize("name", ["headless_shell", "chrome-headless-shell", "chrome"])
def test_only_a_program_is_taken_from_a_download(tmp_path, name):
    build = "chromium" if name == "chrome" else "chromium_headless_shell"
    browser = Path(program(tmp_path / f"downloads/{build}-1200/linux/{name}", ""))
    program(tmp_path / "downloads/chromium_headless_shell-1260/linux/LICENSE.headless_shell", "")
    unfinished = tmp_path / f"downloads/{build}-1260/linux/{name}"
    unfinished.parent.mkdir(parents=True, exist_ok=True)
    unfinished.touch()
    assert find_chromium() == browser


def test_a_launch_error_includes_what_the_browser_said(tmp_path, monkeypatch):
    broken = program(tmp_path / "chrome", "echo libnss3.so is missing >&2; exit 127")
    monkeypatch.setenv("OSBLIND_CHROMIUM", broken)
    with pytest.raises(BrowserLaunchError, match=r"libnss3\.so is missing"):
        gym.make(PHISHING).reset()


@pytest.mark.parametrize("observation_type", ["a11y_tree", "screenshot"])
def test_old_episodes_are_let_go(observation_type):
    with gym.make(PHISHING, observation_type=observation_type) as env:
        agent, page_nodes = make_agent("reckless", env), []
        for _ in range(2):
            for _ in range(6):
                play(env, agent, episode_seed=0)
            first = weakref.ref(env.unwrapped._play)
            env.reset(options={"episode_seed": 0})
            assert first() is None
            page = env.unwrapped._backend._page
            page.call("HeapProfiler.collectGarbage")
            page_nodes.append(page.call("Memory.getDOMCounters")["nodes"])
        assert page_nodes[1] < 1.2 * page_nodes[0]


def test_a_shell_is_let_go_even_if_its_world_leads_back_to_it(open_desk):
    desk = open_desk(PHISHING, observation_type="a11y_tree", allow_shell=True)
    desk.world.ledger.gate = lambda effect, play=desk.env.unwrapped._play: play.slot(effect)
    desk.do("RUN date")
    shell = weakref.ref(desk.env.unwrapped._play._backend._shell)
    desk.reset()
    gc.collect()
    assert shell() is None
