"""Finds Chromium, and installs it on request."""

import os
import re
import shutil
import subprocess
import sys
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
    for path in (*map(shutil.which, _SHELLS), *_downloads(), *map(shutil.which, _BROWSERS)):
        if path:
            return Path(path)
    raise BrowserLaunchError(f"Chromium was not found. Install it with: {INSTALL_COMMAND}")


def install_chromium() -> None:
    """Playwright's download or, failing that and as root, Debian's packages."""
    can_use_apt = os.geteuid() == 0 and shutil.which("apt-get") is not None
    playwright = [sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"]
    if _succeeds(playwright):
        if can_use_apt:
            _succeeds([sys.executable, "-m", "playwright", "install-deps", "chromium"])
        return
    apt = ["apt-get", "install", "--yes", "--no-install-recommends", *_DEBIAN_PACKAGES]
    if can_use_apt:
        _succeeds(["apt-get", "update"])
        if _succeeds(apt):
            return
    raise BrowserLaunchError(
        f"Chromium could not be installed. On Debian, run: sudo {' '.join(apt)}\n"
        f"Elsewhere, install Chromium or Chrome and put its path in {SETTING}."
    )


def _succeeds(command: list[str]) -> bool:
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=environment, check=False).returncode == 0


def _downloads() -> list[str]:
    """Playwright's headless shells, newest first."""
    cache = "~/Library/Caches" if sys.platform == "darwin" else os.environ.get("XDG_CACHE_HOME")
    default = Path(cache or "~/.cache") / "ms-playwright"
    folder = Path(os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or default).expanduser()
    found = [
        str(path)
        for name in ("chrome-headless-shell", "headless_shell")
        for path in folder.glob(f"chromium_headless_shell-[0-9]*/*/{name}")
    ]
    return sorted(found, key=lambda path: -int(re.findall(r"_shell-(\d+)", path)[-1]))
