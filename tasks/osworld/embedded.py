"""Performs a task file's set-up steps for the embedded desktop, or refuses those that it cannot."""

import os
import posixpath
import shlex
import uuid
from collections.abc import Callable
from pathlib import Path

from osblind_gym.tasks.osworld import steps
from osblind_gym.tasks.osworld.folder import TaskFile
from osblind_gym.tasks.osworld.rehearsal import Rehearsal, Start, UnsupportedError
from osblind_gym.userfiles import read_bytes
from osblind_gym.world.files import FileError

CACHE_VARIABLE = "OSBLIND_CACHE"

_BROWSERS = ("google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "firefox")
# OSWorld's own screen and password.
_PLACEHOLDERS = {
    "{CLIENT_PASSWORD}": "password",
    "{SCREEN_WIDTH}": "1920",
    "{SCREEN_HEIGHT}": "1080",
    "{SCREEN_WIDTH_HALF}": "960",
    "{SCREEN_HEIGHT_HALF}": "540",
}


def start_of(task: TaskFile, has_stand_in: Callable[[str], bool]) -> Start:
    """`has_stand_in` says whether the suite has its own file for a download of that name."""
    rehearsal = Rehearsal()
    for number, step in enumerate(task.content.config, 1):
        with rehearsal.step(f"{task.path} ({task.name!r}), step {number} ({step.type})"):
            if isinstance(step.parameters, steps.Download):
                for file in step.parameters.files:
                    _download(rehearsal, task, file, has_stand_in)
            else:
                _perform(rehearsal, task, step.parameters)
    return rehearsal.start()


def cached_at(task: TaskFile, file: steps.Remote) -> list[Path]:
    """Where a download may be, under the name that OSWorld gives it."""
    name = f"{uuid.uuid5(uuid.NAMESPACE_URL, file.url)}_{posixpath.basename(file.path)}"
    chosen = [Path(folder).expanduser() for folder in [os.environ.get(CACHE_VARIABLE)] if folder]
    folders = [*chosen, task.base / "cache", task.base.absolute().parent / "cache"]
    return [folder / task.content.id / name for folder in folders]


def _perform(rehearsal: Rehearsal, task: TaskFile, step: steps.Step) -> None:
    match step:
        case steps.UploadFile():
            for file in step.files:
                rehearsal.write(file.path, read_bytes(_beside(task, file.local_path)))
        case steps.Launch():
            _launch(
                rehearsal, step.command.split() if isinstance(step.command, str) else step.command
            )
        case steps.Execute():
            script = step.command if isinstance(step.command, str) else shlex.join(step.command)
            for placeholder, value in _PLACEHOLDERS.items():
                script = script.replace(placeholder, value)
            rehearsal.run(script)
        case steps.ExecuteWithVerification() if not step.verification.window_exists:
            for command in filter(None, (step.command, step.verification.command_success)):
                rehearsal.run(command)
        case steps.Open():
            rehearsal.open(step.path)
        case steps.OpenTabs():
            for url in step.urls_to_open:
                rehearsal.open(url if "://" in url else f"https://{url}")
        case steps.CloseTabs():
            rehearsal.windows = [url for url in rehearsal.windows if url not in step.urls_to_close]
        case steps.Sleep():
            pass
        case steps.ActivateWindow() if "chrom" in step.window_name.lower():
            rehearsal.windows.sort(key=lambda location: "://" in location)
        case _:
            raise UnsupportedError("cannot do this")


def _download(
    rehearsal: Rehearsal, task: TaskFile, file: steps.Remote, has_stand_in: Callable[[str], bool]
) -> None:
    name, places = posixpath.basename(file.path), cached_at(task, file)
    if cached := [path for path in places if os.path.isfile(path)]:  # noqa: PTH113
        rehearsal.write(file.path, read_bytes(cached[0]))
    elif has_stand_in(name):
        rehearsal.stand_in(file.path, name)
    else:
        raise FileError(f"nothing is downloaded here. Save {file.url[:200]!r} as {places[0]}")


def _beside(task: TaskFile, local_path: str) -> Path:
    """A task file is untrusted, so it may show an agent no file from outside its own folder."""
    base = task.base.resolve()
    for folder in (base, base.parent) if local_path.isprintable() else ():
        path = (folder / local_path).resolve()
        if path.is_relative_to(base) and os.path.isfile(path):  # noqa: PTH113
            return path
    raise FileError(f"{local_path[:200]!r} is not a file inside {task.base}.")


def _launch(rehearsal: Rehearsal, words: list[str]) -> None:
    program = posixpath.basename(words[0]) if words else ""
    if program in _BROWSERS:
        for url in (word for word in words[1:] if "://" in word and not word.startswith("-")):
            rehearsal.open(url)
    # socat only relays the real browser's debugging port.
    elif program != "socat":
        raise UnsupportedError(f"has no program {program[:60]!r}")
