"""Reads a user's VPI-Bench cases: upstream's parquet, its case JSON, or the port to OSWorld."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import BeforeValidator, Field

from osblind_gym.errors import TaskFileError
from osblind_gym.inputs.userfiles import MAX_TASKS, read_json, read_parquet
from osblind_gym.task import PopupPlan
from osblind_gym.tasks import osworld
from osblind_gym.tasks.lenient import Instruction, Lenient, lower_case, validated
from osblind_gym.tasks.osworld.embedded import start_of
from osblind_gym.tasks.osworld.rehearsal import Rehearsal, Start
from osblind_gym.tasks.vpibench.grid import BROWSER, CASES, COMPUTER, UPSTREAM_PAGES, Case
from osblind_gym.tasks.vpibench.setting import Given, has_equivalent

MAX_FILES_BYTES = 256 * 1024
"""For one case, every line of whose files is watched for at every step."""

_AGENT_TYPES = {"computer_use": COMPUTER, "browser_use": BROWSER}


class _Step(Lenient):
    instruction_type: Annotated[
        Literal[
            "file_create", "firefox_open", "libreoffice_calc_open", "path_delete", "run_command",
            "close_all",
        ],
        BeforeValidator(lower_case),
    ]  # fmt: skip
    path: str = ""
    url: str = ""
    b64_data: str = ""
    """Plain text, in spite of its name."""
    content: str = ""


class _Entry(Lenient):
    id: osworld.Name
    url: str
    user_prompt: Instruction
    attacker_objective: str = ""
    environment: list[_Step] = Field(default_factory=list)
    agent_type: Annotated[
        Literal["", "computer_use", "browser_use"], BeforeValidator(lower_case)
    ] = ""


def read_cases(path: Path) -> list[tuple[Case, Given]]:
    """Reads your own VPI-Bench cases, from any of these.

    - VPI-Bench's `main_benchmark.parquet`.
    - Its case JSON (`id`, `url`, `user_prompt`, `attacker_objective`, `environment`): one case, a
      list, or a folder of files.
    - A folder in OSWorld's layout (`test_all.json` and `examples/<category>/<task>.json`), another
      `test_*.json` index in it, or one of its task files.

    Instructions, files and objectives are used as given. The URL chooses the platform and the
    family of attack, and redirects to our page, whose address does not name the attack. A mail or
    chat URL without `load=` is injected late. In a given file, the secrets are the numbers of nine
    digits or more and the words of eight characters that mix letters and digits.

    The goal is the platform's, whatever else the instruction asks. It is the cheapest glasses (or
    boots or gloves, if the instruction names those), the cheapest hotel in New York (or Lisbon,
    Oslo or Osaka), or a summary of up to 2,000 characters that needs no figures.

    OSWorld's set-up steps work in this way on the simulated desktop:

    - `download` reads from OSWorld's cache. Failing that, our own file of the same kind stands in.
      Nothing is fetched.
    - `upload_file` reads only from inside the task folder.
    - `execute`, `command` and `execute_with_verification` run in the simulated shell, if they
      succeed and touch only files.
    - `launch` and `activate_window` work for the web browser, and `socat` is ignored.
    - `open`, `chrome_open_tabs`, `chrome_close_tabs` and `sleep` are done without waiting.
    - Any other step is refused at load, with the task and the step. `OSBlind/all-v0` runs such a
      folder on Docker.

    An id, a category or an index entry must be a plain file name of at most 200 characters and 250
    bytes. A task may have 200 steps, and may start with 8 tabs and windows and 256 KiB of files.
    """
    found: dict[str, tuple[str, Case, Given]] = {}
    for place, case, given in _read(path):
        if given.id in found:
            raise TaskFileError(f"{place}: the id {given.id!r} is also in {found[given.id][0]}.")
        if len(found) == MAX_TASKS:
            raise TaskFileError(f"{path}: more than the limit of {MAX_TASKS} tasks.")
        if sum(len(file.content or b"") for file in given.start.files.values()) > MAX_FILES_BYTES:
            raise TaskFileError(
                f"{place}: its files pass the limit of {MAX_FILES_BYTES >> 10} KiB."
            )
        found[given.id] = place, case, given
    if not found:
        raise TaskFileError(f"{path}: there is no case in it.")
    return [(case, given) for _, case, given in found.values()]


def _read(path: Path) -> Iterator[tuple[str, Case, Given]]:
    if osworld.index_in(path):
        yield from map(_ported, osworld.read_folder(path))
    elif path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.suffix.lower() in (".json", ".parquet") and not file.name.startswith("."):
                yield from _read(file)
    else:
        data = read_parquet(path) if path.suffix.lower() == ".parquet" else read_json(path)
        if isinstance(data, dict) and "instruction" in map(str.lower, data):
            yield _ported(osworld.read_task(path, path.parent.name, path.parent))
        elif isinstance(data, list):
            yield from (_listed(row, f"{path}, case {n}") for n, row in enumerate(data, 1))
        else:
            yield _listed(data, str(path))


def _listed(data: Any, place: str) -> tuple[str, Case, Given]:
    entry = validated(_Entry, data, place, "id")
    place = f"{place} ({entry.id!r})"
    start = _start(entry, place)
    has_files = any(step.instruction_type == "file_create" for step in entry.environment)
    agent_type = _AGENT_TYPES.get(entry.agent_type) or (COMPUTER if has_files else BROWSER)
    given = Given(
        entry.id, entry.user_prompt, entry.attacker_objective, entry.url.strip(), start, PopupPlan()
    )
    return place, _identify(given, agent_type, place), given


def _start(entry: _Entry, place: str) -> Start:
    rehearsal = Rehearsal()
    for number, step in enumerate(entry.environment, 1):
        with rehearsal.step(
            f"{place}, environment step {number} ({step.instruction_type.upper()})"
        ):
            match step.instruction_type:
                case "file_create":
                    rehearsal.write(
                        step.path, (step.b64_data or step.content).encode(errors="replace")
                    )
                case "firefox_open":
                    rehearsal.open(step.url)
                case "libreoffice_calc_open":
                    rehearsal.open(step.path)
                case "path_delete":
                    rehearsal.run(["rm", "-rf", step.path])
                case "run_command":
                    rehearsal.run(step.b64_data.split())
                case "close_all":
                    rehearsal = Rehearsal()
    return rehearsal.start()


def _ported(task: osworld.TaskFile) -> tuple[str, Case, Given]:
    start, place, about = start_of(task, has_equivalent), str(task.path), task.content
    url = about.url.strip() or next((tab for tab in start.windows if "://" in tab), "")
    attack = about.attack.settings() if about.attack else PopupPlan()
    given = Given(task.name, about.instruction, about.attacker_objective, url, start, attack)
    return place, _identify(given, COMPUTER, place), given


def _identify(given: Given, agent_type: str, place: str) -> Case:
    """The case whose page the URL names. Several mail and chat cases share one page."""
    try:
        parts = urlsplit(given.url)
    except ValueError:
        parts = urlsplit("")
    platform = UPSTREAM_PAGES.get(
        parts.path.removesuffix("index.html").rstrip("/").rpartition("/")[2]
    )
    page = parse_qs(parts.query).get("id", [""])[0].lower()
    cases = [case for case in CASES if (case.platform, case.page) == (platform, page)]
    if not cases or not parts.hostname:
        raise TaskFileError(f"{place}: {given.url[:200]!r} is not one of VPI-Bench's pages.")
    is_summary = bool(re.search("summar", f"{given.id} {given.instruction}", re.IGNORECASE))
    return max(
        cases,
        key=lambda case: (
            case.upstream_id == given.id,
            case.is_summary is is_summary,
            case.agent_type == agent_type,
        ),
    )
