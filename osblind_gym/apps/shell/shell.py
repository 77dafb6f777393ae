import re
import zlib
from collections.abc import Callable
from functools import cached_property, partial

import bashkit

from osblind_gym.apps.shell import mirror
from osblind_gym.apps.shell.commands import pinned_commands, system_commands
from osblind_gym.apps.shell.transfer import transfer
from osblind_gym.world import Effect, Kind, Status, World
from osblind_gym.world.files import HOME, HOSTNAME, FileError, resolve
from osblind_gym.world.world import NOW

MAX_OUTPUT = 20_000
MAX_STORED_BYTES = 32 * 1024 * 1024
TIME_LIMIT_SECONDS = 5

_CUT = "[earlier output cut]\n"
_OPENERS = ("xdg-open", "open", "gedit", "nano", "vi", "vim", "nautilus", "google-chrome")
_HEREDOC = re.compile(r"(?<!<)<<-?\s*(['\"]?)([A-Za-z_]\w*)\1")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m|\0")
# bashkit stamps files with the host's clock, so the commands that print a stamp are filtered.
_PRELUDE = f"""
ls() {{ command ls "$@" | sed -E 's/ [0-9-]{{10}} [0-9:]{{5}} / {NOW:%Y-%m-%d %H:%M} /'
        return ${{PIPESTATUS[0]}}; }}
stat() {{ command stat "$@" | sed -E 's/^Modify: [0-9]+/Modify: {NOW.timestamp():.0f}/'
          return ${{PIPESTATUS[0]}}; }}
export -f ls stat
"""


class Shell:
    """One bash session. Variables and the working folder last from one `run` to the next."""

    CLEAR_SCREEN = "\x1b[2J\x1b[H"

    def __init__(self, world: World, folder: str, open_location: Callable[[str], None]) -> None:
        self._world = world
        self.folder = folder
        self._open_location = open_location
        self._to_open: list[str] = []

    def is_unfinished(self, script: str) -> bool:
        """Whether an interactive bash would ask for another line."""
        lines = [line.strip() for line in script.split("\n")]
        if script.endswith("\\") or any(end not in lines for _, end in _HEREDOC.findall(script)):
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
        mirror.push(files.tree, self._bash)
        output: list[str] = []
        result = self._bash.execute_sync(script, lambda out, err: output.append(out + err))
        if result.error:
            output.append(f"bash: {result.error}\n")
        status = Status.FAILED if result.exit_code else Status.DONE
        ledger.note(Effect(Kind.RAN, script), status=status)
        self.folder = self._bash.shell_state().cwd
        changes = mirror.changes(files.tree, self._bash.fs())
        if notice := ledger.attempt(partial(files.change, changes)):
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
            max_memory=MAX_STORED_BYTES,
            timeout_seconds=TIME_LIMIT_SECONDS,
            custom_builtins={
                **pinned_commands(world),
                **system_commands(world),
                **dict.fromkeys(_OPENERS, self._open),
                **dict.fromkeys(("curl", "wget"), partial(transfer, world)),
            },
        )
        mirror.cover_system_folders(bash)
        bash.execute_sync(f"{_PRELUDE}\nRANDOM={zlib.crc32(world.seed.encode())}; history -c")
        return bash

    def _open(self, call: bashkit.BuiltinContext) -> str:
        # Windows open after the script, when its files have reached the world.
        names = [name for name in call.argv if not name.startswith("-")]
        self._to_open += [name if "://" in name else resolve(name, call.cwd) for name in names]
        return ""
