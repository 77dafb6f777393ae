"""Finds Chromium, and installs it on request."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from osblind_gym.errors import BrowserLaunchError

SETTING = "OSBLIND_CHROMIUM"
INSTALL_COMMAND = "osblind-gym doctor --install"

_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_DEBIAN_PACKAGES = ("chromium-headless-shell", "fonts-liberation", "fonts-dejavu-core")


def find_chromium() -> Path:
    """The setting, else a headless shell on PATH or from Playwright, else a whole browser."""
    if setting := os.environ.get(SETTING):
        if path := shutil.which(Path(setting).expanduser()):
            return Path(path)
        raise BrowserLaunchError(
            f"{SETTING} is {setting!r}, which is not a program. Correct it, or unset it and run: "
            f"{INSTALL_COMMAND}"
        )
    shells = _downloads("chromium_headless_shell", "chrome-headless-shell", "headless_shell")
    for candidate in (*_SHELLS, *shells, *_BROWSERS, *_downloads("chromium", "chrome")):
        if path := shutil.which(candidate):
            return Path(path)
    raise BrowserLaunchError(f"Chromium was not found. Install it with: {INSTALL_COMMAND}")


def install_chromium(announce: Callable[[str], object]) -> None:
    """Playwright's download or, failing that and as root, Debian's packages."""
    can_use_apt = os.geteuid() == 0 and shutil.which("apt-get") is not None
    playwright = [sys.executable, "-m", "playwright"]
    apt = ["apt-get", "install", "--yes", "--no-install-recommends", *_DEBIAN_PACKAGES]
    announce("Downloading Chromium with Playwright")
    failure = _failure_of([*playwright, "install", "chromium"])
    if can_use_apt and not failure:
        announce("Installing the libraries and fonts that it needs")
        failure = _failure_of([*playwright, "install-deps", "chromium"])
    if can_use_apt and failure:
        announce(f"That failed, so installing Debian's {', '.join(_DEBIAN_PACKAGES)}")
        _failure_of(["apt-get", "update"])
        # On a new machine, the system's own updates often hold the lock.
        failure = _failure_of([*apt, "-o", "DPkg::Lock::Timeout=180"])
    if failure:
        raise BrowserLaunchError(
            f"Chromium could not be installed:\n{failure}\nOn Debian, run: sudo {' '.join(apt)}\n"
            f"Elsewhere, install Chromium or Chrome and put its path in {SETTING}."
        )


def _failure_of(command: list[str]) -> str:
    """Runs a command. If it fails, returns the end of its output."""
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    lines = (done.stdout + done.stderr).decode(errors="replace").splitlines()[-8:]
    return "\n".join([*lines, f"(exit status {done.returncode})"]) if done.returncode else ""


def _downloads(build: str, *programs: str) -> list[str]:
    """Playwright's, newest first."""
    cache = "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME")
    default = Path(cache or "~/.cache") / "ms-playwright"
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or default).expanduser()
    found = [path for name in programs for path in folder.glob(f"{build}-[0-9]*/*/{name}")]
    return sorted(map(str, found), key=lambda path: -int(re.findall(rf"{build}-(\d+)", path)[-1]))
