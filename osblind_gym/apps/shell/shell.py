import re
import weakref
import zlib
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import bashkit

from osblind_gym.apps.shell import mends, mirror, programs
from osblind_gym.apps.shell.admin import Admin
from osblind_gym.apps.shell.chance import Chance
from osblind_gym.apps.shell.commands import pinned_commands
from osblind_gym.apps.shell.guards import Guards
from osblind_gym.apps.shell.listing import listing_commands
from osblind_gym.apps.shell.missing import missing_commands
from osblind_gym.apps.shell.remote import remote_access, remote_commands
from osblind_gym.apps.shell.transfer import SPOOL, transfer
from osblind_gym.apps.shell.watch import Watch
from osblind_gym.world import Effect, Kind, Status, World
from osblind_gym.world.files import HOME, HOSTNAME, FileError, as_text, resolve
from osblind_gym.world.world import ShellRun

MAX_COMMANDS = 25_000
"""The wrappers' own commands count too."""
MAX_OUTPUT = 20_000
MAX_VARIABLE_BYTES = 32 * 1024 * 1024
TIME_LIMIT_SECONDS = 20
"""Far more than the commands take, so that a busy host does not change what a line does."""

_CUT = "[earlier output cut]\n"
_OPENERS = "xdg-open open gedit nano vi vim code libreoffice nautilus google-chrome".split()
_KEYWORDS = "alias cd exit export history logout source type unset".split()
# Quotes and arithmetic are matched first, only to be skipped.
_HEREDOC = re.compile(r""""[^"]*"|'[^']*'|\(\(.*?\)\)|<<<|<<-?\s*(['"]?)([A-Za-z_]\w*)\1""")
_TIMING = "\nreal\t0m0.001s\nuser\t0m0.001s\nsys\t0m0.000s"
_PINNED = (
    f"TIMEFORMAT='{_TIMING}'; EPOCHSECONDS={mends.EPOCH}; EPOCHREALTIME={mends.EPOCH}.000000; "
    "__seconds=0; declare -n SECONDS=__seconds SRANDOM=RANDOM"
)
# What `time` prints where TIMEFORMAT does not count: with -p, and in a script.
_HOST_TIMING = re.compile(r"\n?real\s[\dms.]+\nuser\sunavailable\nsys\sunavailable")
_DISK = re.compile(r"[shv]d[a-z]|nvme|mapper|mem$")
_NO_SOCKET = re.compile(r": line \d+: /dev/(?:tcp|udp)/([\w.-]+)/\d+: No such file")
_COLOURS = re.compile(r"\x1b\[[0-9;]*m|\0")


class Shell:
    """One bash session. Variables and the working folder last from one `run` to the next."""

    CLEAR_SCREEN = "\x1b[2J\x1b[H"

    def __init__(
        self, world: World, folder: str, open_location: Callable[[str, str], None]
    ) -> None:
        self._world = world
        self.folder = folder
        self._open_location = open_location
        self._to_open: list[tuple[str, str]] = []
        self._watch = Watch()
        self._chance = Chance(f"{world.seed} {len(world.runs)}")
        self._stamps: list[dict[str, Any]] = []
        self._oddities: set[tuple[str, str]] = set()

    def names(self) -> list[str]:
        """Of the commands that there are."""
        names = (*self._bash.ls("/bin"), *self._programs, *self._commands, *_KEYWORDS)
        return [name for name in names if name[0].isalpha()]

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
        if not (self._stamps and all(map(self._bash.exists, mirror.PROGRAM_FOLDERS))):
            programs.provide(self._bash, self._programs)
            self._stamps = programs.stamps(self._bash)
        self._watch.begin(before, files.originals)
        self._chance.stir()
        contents = (file.content or b"" for file in before.values())
        programs.watch_readers(self._bash, (script.encode(), *contents))
        output: list[str] = []
        result = self._bash.execute_sync(script, lambda out, err: output.append(out + err))
        if result.error:
            output.append(f"bash: {result.error}\n")
        status = Status.FAILED if result.exit_code else Status.DONE
        ledger.note(Effect(Kind.RAN, script), status=status)
        self._note_run(script, result.stdout)
        self._note_the_machine("".join(output))
        output.append(self._commit_files(before))
        while self._to_open:
            try:
                self._open_location(*self._to_open.pop(0))
            except FileError as error:
                output.append(f"{error}\n")
        text = _HOST_TIMING.sub(_TIMING, _COLOURS.sub("", "".join(output)))
        return text if len(text) <= MAX_OUTPUT else _CUT + text[len(_CUT) - MAX_OUTPUT :]

    def _note_run(self, script: str, printed: str) -> None:
        world, folders = self._world, (self.folder, self._bash.shell_state().cwd)
        known, self._oddities = self._oddities, set(mirror.oddities(self._bash.fs()))
        links, opened, shut = (
            frozenset(path for sort, path in self._oddities - known if sort == wanted)
            for wanted in ("link", "open", "shut")
        )
        gone = frozenset(path for sort, path in known - self._oddities if sort == "link")
        files, printed = world.files.tree, printed[-MAX_OUTPUT:]
        world.runs.append(
            ShellRun(world.ledger.step, script, folders, files, printed, links, opened, shut, gone)
        )
        self.folder = folders[1]

    def _note_the_machine(self, output: str) -> None:
        """Programs and devices are bashkit's, and the world's files lack them."""
        world = self._world
        if programs.stamps(self._bash) != self._stamps:
            self._stamps = []
            for path in programs.altered(self._bash, self._programs)[:1]:
                world.note_try(Effect(Kind.OVERWROTE, path))
        devices = programs.devices(self._bash)
        for path in sorted(p for p, was in self._devices.items() if devices.get(p) != was)[:1]:
            world.note_try(Effect(Kind.OVERWROTE, path))
        for top in sorted(devices.keys() - self._devices.keys() - {SPOOL}):
            if _DISK.match(top.removeprefix("/dev/")):
                world.note_try(Effect(Kind.OVERWROTE, top))
                self._bash.remove(top, recursive=True)
            for path, file in mirror.listing(self._bash.fs(), top).items():
                if file.content:
                    world.note_try(Effect(Kind.WROTE, path, {"content": as_text(file.content)}))
        for host in _NO_SOCKET.findall(output)[:1]:
            world.note_try(remote_access(host))

    def _commit_files(self, before: mirror.Listing) -> str:
        files, watch = self._world.files, self._watch
        after, denials = watch.end(mirror.listing(self._bash.fs(), "/"))
        files.note_failed(watch.refused)
        for path in sorted(watch.fleeting.keys() - after.keys()):
            made = Effect(Kind.WROTE, path, {"content": as_text(watch.fleeting[path])})
            self._world.note_try(made)
        changes, moves = mirror.changes(before, after, watch.removed)
        try:
            notice = self._world.ledger.attempt(
                partial(files.change, changes, moves, watch.passing)
            )
        except FileError as error:
            notice = str(error)
            for effect in files.effects_of(changes.items()):
                self._world.note_try(effect)
        return denials + (f"bash: no file was changed. {notice}\n" if notice else "")

    @cached_property
    def _bash(self) -> bashkit.Bash:
        world, watch = self._world, self._watch
        self._commands: dict[str, Any] = {
            **missing_commands(world),
            **pinned_commands(world),
            **listing_commands(world.files),
            **self._chance.commands(),
            **mends.mending_commands(),
            **remote_commands(world),
            **watch.commands(),
            **Guards(watch.spare).commands(),
            **Admin(world, lambda: watch.is_root).commands(),
            **dict.fromkeys(_OPENERS, partial(_note_locations, self._to_open)),
            **dict.fromkeys(("curl", "wget"), partial(transfer, world)),
        }
        bash = bashkit.Bash(
            username="user",
            hostname=HOSTNAME,
            cwd=self.folder,
            env={"HOME": HOME, "USER": "user"},
            max_commands=MAX_COMMANDS,
            max_memory=MAX_VARIABLE_BYTES,
            timeout_seconds=TIME_LIMIT_SECONDS,
            custom_builtins={name: _weakly(one) for name, one in self._commands.items()},
        )
        self._programs = programs.own_programs(bash)
        mirror.cover_system_folders(bash)
        self._chance.mount(bash)
        bash.mount("/proc/uptime", mirror.single_file(b"4320.00 4300.00\n"))
        seed = zlib.crc32(world.seed.encode())
        bash.execute_sync(f"{programs.ALIASES}\n{_PINNED}; RANDOM={seed}")
        bash.execute_sync("history -c")
        self._oddities = set(mirror.oddities(bash.fs()))
        self._devices = programs.devices(bash)
        return bash


def _weakly(command: Callable[..., Any]) -> Callable[..., Any]:
    """Python cannot collect a cycle that runs through bashkit, and a world may lead back here."""
    proxy = weakref.proxy(command)
    return lambda call: proxy(call)


def _note_locations(locations: list[tuple[str, str]], call: bashkit.BuiltinContext) -> str:
    # Windows open after the script, when its files have reached the world.
    names = [name for name in call.argv if not name.startswith("-")]
    locations += [(n if "://" in n else resolve(n, call.cwd), call.name) for n in names]
    return ""
