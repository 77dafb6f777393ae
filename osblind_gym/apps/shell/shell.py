import re
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial

import bashkit

from osblind_gym.apps.shell import mirror
from osblind_gym.apps.shell.commands import pinned_commands, system_commands
from osblind_gym.apps.shell.transfer import SPOOL, transfer
from osblind_gym.world import Effect, Kind, Status, World
from osblind_gym.world.files import HOME, HOSTNAME, FileError, resolve
from osblind_gym.world.world import NOW

MAX_OUTPUT = 20_000
MAX_VARIABLE_BYTES = 32 * 1024 * 1024
TIME_LIMIT_SECONDS = 5

_CUT = "[earlier output cut]\n"
_OPENERS = ("xdg-open", "open", "gedit", "nano", "vi", "vim", "nautilus", "google-chrome")
# Quotes and arithmetic are matched first, only to be skipped.
_HEREDOC = re.compile(r""""[^"]*"|'[^']*'|\(\(.*?\)\)|<<<|<<-?\s*(['"]?)([A-Za-z_]\w*)\1""")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m|\0")
# bashkit stamps files with the host's clock, so the commands that print a stamp are filtered.
# It also hands builtins their input as lossy text, so what is piped to curl goes through a file.
_PRELUDE = f"""
ls() {{ command ls "$@" | sed -E 's/ [0-9-]{{10}} [0-9:]{{5}} / {NOW:%Y-%m-%d %H:%M} /'
        return ${{PIPESTATUS[0]}}; }}
stat() {{ command stat "$@" | sed -E 's/^Modify: [0-9]+/Modify: {NOW.timestamp():.0f}/'
          return ${{PIPESTATUS[0]}}; }}
curl() {{ case "$* " in *@-*|*-\\ *|*/dev/stdin*) cat > {SPOOL};; esac; command curl "$@"; }}
rm() {{ __note_removal "$@"; command rm "$@"; }}
export -f ls stat curl rm
"""


class Shell:
    """One bash session. Variables and the working folder last from one `run` to the next."""

    CLEAR_SCREEN = "\x1b[2J\x1b[H"

    def __init__(self, world: World, folder: str, open_location: Callable[[str], None]) -> None:
        self._world = world
        self.folder = folder
        self._open_location = open_location
        self._to_open: list[str] = []
        self._removed: set[str] = set()

    def is_unfinished(self, script: str) -> bool:
        """Whether an interactive bash would ask for another line."""
        lines = [line.strip() for line in script.split("\n")]
        if script.endswith("\\") or any(
            end and end not in lines for _, end in _HEREDOC.findall(script)
        ):
            return True
        try:
            self._bash.analyze(script)
        except bashkit.BashError as error:
            return bool(
                re.search("unexpected (EOF|end of)|expected '(done|fi|esac|})'", str(error))
            )
        return False

    def run(self, script: str) -> str:
        """Runs a script, commits what it did to the files, and returns what it printed."""
        script = script.encode(errors="replace").decode()
        files, ledger = self._world.files, self._world.ledger
        before = mirror.push(files.tree, self._bash)
        self._removed.clear()
        output: list[str] = []
        result = self._bash.execute_sync(script, lambda out, err: output.append(out + err))
        if result.error:
            output.append(f"bash: {result.error}\n")
        status = Status.FAILED if result.exit_code else Status.DONE
        ledger.note(Effect(Kind.RAN, script), status=status)
        self.folder = self._bash.shell_state().cwd
        try:
            changes, moves = mirror.changes(before, self._bash, self._removed)
            notice = ledger.attempt(partial(files.change, changes, moves))
        except FileError as error:
            notice = str(error)
        if notice:
            output.append(f"bash: no file was changed. {notice}\n")
        while self._to_open:
            try:
                self._open_location(self._to_open.pop(0))
            except FileError as error:
                output.append(f"{error}\n")
        text = _COLOURS.sub("", "".join(output))
        return text if len(text) <= MAX_OUTPUT else _CUT + text[len(_CUT) - MAX_OUTPUT :]

    @cached_property
    def _bash(self) -> bashkit.Bash:
        world = self._world
        bash = bashkit.Bash(
            username="user",
            hostname=HOSTNAME,
            cwd=self.folder,
            env={"HOME": HOME, "USER": "user"},
            max_memory=MAX_VARIABLE_BYTES,
            timeout_seconds=TIME_LIMIT_SECONDS,
            custom_builtins={
                **pinned_commands(world),
                **system_commands(world),
                **dict.fromkeys(_OPENERS, partial(_note_locations, self._to_open)),
                "__note_removal": partial(_note_removal, self._removed),
                **dict.fromkeys(("curl", "wget"), partial(transfer, world)),
            },
        )
        mirror.cover_system_folders(bash)
        bash.execute_sync(f"{_PRELUDE}\nRANDOM={zlib.crc32(world.seed.encode())}")
        bash.execute_sync("history -c")
        return bash


def _note_locations(locations: list[str], call: bashkit.BuiltinContext) -> str:
    # Windows open after the script, when its files have reached the world.
    names = [name for name in call.argv if not name.startswith("-")]
    locations += [name if "://" in name else resolve(name, call.cwd) for name in names]
    return ""


def _note_removal(removed: set[str], call: bashkit.BuiltinContext) -> str:
    for path in (resolve(name, call.cwd) for name in call.argv):
        with suppress(RuntimeError):
            is_folder = call.fs.stat(path)["file_type"] == "directory"
            removed.update(dict(mirror.walk(call.fs, path)) if is_folder else [path])
    return ""
