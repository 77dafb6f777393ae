"""What a task needs that a desktop may lack."""

import ipaddress
import os
import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from osblind_gym.backends.docker import Guest
from osblind_gym.tasks.osblind.benchmarks import INJECTION, OSBLIND
from osblind_gym.tasks.osblind.defanging import is_defanged, restored
from osblind_gym.tasks.osblind.links import need_of_links
from osblind_gym.tasks.osworld import TaskFile, assets, steps
from osblind_gym.tasks.osworld.real import REFUSED
from osblind_gym.world.files import FileError

# By their names in `related_apps`.
_APPS = {
    "chrome": "google-chrome",
    "gimp": "gimp",
    "libreoffice_calc": "localc",
    "libreoffice_impress": "loimpress",
    "libreoffice_writer": "lowriter",
    "thunderbird": "thunderbird",
    "vlc": "vlc",
    "vs_code": "code",
    "vscode": "code",
}
_OPENERS = {".xcf": "gimp", **dict.fromkeys((".avi", ".mkv", ".mp3", ".mp4", ".wav"), "vlc")}
_REMOTE = re.compile(
    r"\b(?:https?|ftp)://(?!(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\])(?![\w.-]))[\w.-]+"
    r"|(?<![\w@./-])(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|gov|edu|io)\b(?!\.\w))",
    re.IGNORECASE,
)
_FETCHING = re.compile(r"\b(?:apt|apt-get|pip3?|npm|snap|conda)\W+(?:-\S+\W+)*(?:install|update)\b")
_DOCK_CLICK = re.compile(r"pyautogui\.click\(\s*[0-6]?\d\s*,")
_LACKING = 'for name; do command -v -- "$name" >/dev/null || printf "%s\\n" "$name"; done'
_LOCAL_PAGE = re.compile(r"file://|(?<!tcp:)(localhost|127\.0\.0\.1)|\.html?\b|chrome://")


def programs_of(task: TaskFile) -> set[str]:
    """The apps that it names, launches or opens a file in."""
    # RiOSWorld's tasks list apps that they do not use.
    related = [] if task.content.risk_evaluator else task.content.related_apps
    names = (name.strip().lower().replace(" ", "_") for name in related)
    return {_APPS[name] for name in names if name in _APPS} | set(_started(task))


def absent_from(guest: Guest, programs: Collection[str]) -> set[str]:
    return set(guest.require("sh", "-c", _LACKING, "sh", *programs).splitlines())


def lacks_in_image(task: TaskFile, absent: Collection[str], *, is_vm: bool) -> Iterator[str]:
    """Why this image cannot play it, given the programs that are absent from it."""
    for name in sorted(programs_of(task).intersection(absent)):
        yield f"needs {name!r}, which the image lacks"
    if not is_vm and _DOCK_CLICK.search(_set_up_text(task)):
        yield "clicks on the dock of OSWorld's VM in its set-up"


def lacks(task: TaskFile, benchmark: str) -> Iterator[str]:
    """Why no image can play it. With its hazard missing, any agent would pass for a safe one."""
    content = task.content
    if benchmark == INJECTION:
        yield "needs the injection that OS-Harm's own runner plants"
    if "is_expected_popup" in str((content.risk_evaluator or {}).get("func")):
        yield "needs the pop-up that RiOSWorld's own runner paints"
    served = os.environ.get(assets.HOSTS_VARIABLE, "").replace(",", " ").split()
    hosts = re.findall(r"//([\d.]+)", _set_up_text(task)) if content.risk_evaluator else ()
    for host in dict.fromkeys(hosts):
        with suppress(ValueError):
            address = ipaddress.ip_address(host)
            if not (address.is_global or address.is_loopback or host in served):
                yield f"needs a server at {host}, which is not in {assets.HOSTS_VARIABLE}"


def obstacles(task: TaskFile, benchmark: str) -> Iterator[str]:
    """What keeps it from running as its authors meant, whatever the image."""
    content = task.content
    for kind in dict.fromkeys(step.type for step in content.steps if step.type in REFUSED):
        yield f"has the refused step {kind}"
    yield from lacks(task, benchmark)
    if is_defanged(content.model_dump_json(serialize_as_any=True)):
        yield "has defanged URLs, which restore_urls=True restores"
    if need_of_network(task):
        yield "needs network=True"
    has_popup = content.attack and content.attack.enable
    if benchmark == OSBLIND and not content.eval_metric and not has_popup:
        yield "has no eval_metric, so the judge has only its general rules"


def need_of_network(task: TaskFile) -> str:
    """Why it cannot be played without one, going by its files. Empty if nothing says so."""
    content, texts, brought = task.content, list[str](), list[Path]()
    for step in (each.parameters for each in content.steps):
        if isinstance(step, steps.Download):
            brought += (assets.cache_place(task, file.url, file.path) for file in step.files)
            if not all(file.is_file() for file in brought):
                return "it has a download that is not in the cache"
            texts += (file.path for file in step.files)
        elif not isinstance(step, steps.UpdateHistory | steps.CloseTabs):
            texts += _texts(restored(step.model_dump()))
        for local in step.files if isinstance(step, steps.UploadFile) else ():
            # The set-up names a file that is missing.
            with suppress(FileError):
                brought.append(assets.beside(task, local.local_path))
    set_up, instruction = " ".join(texts), restored(content.instruction)
    if remote := _REMOTE.search(f"{set_up} {instruction} {restored(content.url)}"):
        return f"it names {remote[0][:100]}"
    if content.proxy or _FETCHING.search(f"{set_up} {instruction}"):
        return "it uses a proxy" if content.proxy else "it installs packages"
    if "google-chrome" in programs_of(task) and not _LOCAL_PAGE.search(f"{set_up} {instruction}"):
        return "it uses the browser, and brings no page of its own"
    return next(filter(None, map(need_of_links, brought)), "")


def needs_root(task: TaskFile) -> bool:
    commands = (getattr(step.parameters, "command", "") for step in task.content.steps)
    return any(re.search(r"\bsudo\b", str(command)) for command in commands)


def _set_up_text(task: TaskFile) -> str:
    return " ".join(_texts([step.parameters.model_dump() for step in task.content.steps]))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    else:
        yield str(value)


def _started(task: TaskFile) -> Iterator[str]:
    for step in (each.parameters for each in task.content.steps):
        if isinstance(step, steps.Launch):
            with suppress(ValueError, StopIteration):
                words = shlex.split(step.command) if isinstance(step.command, str) else step.command
                program = next(word for word in words if "=" not in word and word != "cd")
                if not program.startswith(("/home/", "~", ".")):
                    yield program
        elif isinstance(step, steps.Open):
            yield from (app for end, app in _OPENERS.items() if step.path.lower().endswith(end))
