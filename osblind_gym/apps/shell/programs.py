"""The shell's /bin: scripts that wrap bashkit's own commands.

Each wrapped name is an alias of its script. A child shell gets no functions, but its text is read
with its parent's aliases, so the commands that start one declare them again.
"""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import bashkit

from osblind_gym.apps.shell.mends import MENDS, READERS
from osblind_gym.apps.shell.mirror import PROGRAM_FOLDERS, empty_folder, listing
from osblind_gym.apps.shell.transfer import SPOOL
from osblind_gym.world.files import File

# Each of these can put a file back as it was, so the watched files are looked at first.
_EDITING = ("sed", "tee", "unzip", "truncate")
_GUARDED = ("cp", "mv", "rm")
# With no guard, bashkit's own runs in this shell, and so has its links and its open pipes.
_EITHER = 'if __guarded {0} "$@"; then command {0} "$@"; else /bin/.{0} "$@"; fi; __check $?'
# These take variables by name, so they run in the caller's shell. There they would get no input.
_SOURCED = ("[", "printf")
_MENDED = 'case " ${{@:2}} " in {0}) eval "$(__mend "$@" </dev/null)";; *) "$@";; esac'
_WRAPPED = {
    **{name: f'set -- {name} "$@"; {_MENDED.format(mend.when)}' for name, mend in MENDS.items()},
    **{name: f'__look; command {name} "$@"; __check $?' for name in _EDITING},
    "tar": """eval "$(__pack "$@" </dev/null)" </dev/null
        case " $* " in
        *" --keep-old-files "*|*" --skip-old-files "*|*" --keep-newer-files "*)
            __look; __hold; command tar "$@"; __keep $? "$@";;
        *) __look; command tar "$@";;
        esac; __check $?""",
    **{name: f"__look; {_EITHER.format(name)}" for name in ("cp", "mv")},
    "rm": f'__look "$@"; {_EITHER.format("rm")}',
    **{
        name: f"""[[ $1 == -m && $2 == pip* ]] && {{ pip "${{@:3}}"; exit; }}
        __python "$@"; echo "bash: {name}: command not found" >&2; exit 127"""
        for name in ("python", "python3")
    },
    "shred": """[[ " $* " =~ " --"(help|version)" " ]] && { echo "Usage: shred FILE..."; exit; }
        for name; do [[ $name == -* ]] || /bin/rm "$name"; done""",
    "df": """command df "$@" | command sed -e 's|^bashkit-vfs|/dev/sda1  |' -e '/^# Files/d'
        exit ${PIPESTATUS[0]}""",
    # It hands builtins their input as lossy text, so what is piped to curl goes through a file.
    "curl": f"""case "$* " in *@-*|*-\\ *|*/dev/stdin*) cat > {SPOOL};; esac
        command curl "$@" """,
    **{name: f'$ALIASES; command {name} "$@"' for name in ("bash", "sh")},
    "sudo": """$ALIASES
        while [[ $1 == -* ]]; do
            case $1 in
            -l|-ll|-nl|-ln|--list) echo "User user may run: (ALL) NOPASSWD: ALL"; exit;;
            -h|-V|--help|--version) echo "usage: sudo [-l] [-u USER] COMMAND"; exit;;
            -[ug]) shift;;
            esac; shift
        done
        while [[ $1 == *=* ]]; do export "$1"; shift; done
        __root enter
        [[ $# == 0 || $* == su || $* == "su -"* && $2 != -c ]] && exit
        if [[ $1 == su ]]; then /bin/bash "${@:2}"
        elif alias "$1" >/dev/null 2>&1; then "/bin/$1" "${@:2}"
        else "$@"; fi
        __root leave $?""",
}
_ALIASED = {name: f"/bin/{name}" for name in _WRAPPED if name not in READERS} | {
    name: f"source /bin/.{name} {name}" for name in _SOURCED
}
ALIASES = "shopt -s expand_aliases; alias " + " ".join(f"'{n}={to}'" for n, to in _ALIASED.items())
_DEVICE = re.compile(rb"/dev/u?random|random/uuid")


def watch_readers(bash: bashkit.Bash, texts: Iterable[bytes]) -> None:
    """Wraps `head` and the like once a random device is named. Wrapped, they do not stream."""
    if READERS[0] not in bash.shell_state().aliases and any(map(_DEVICE.search, texts)):
        bash.execute_sync("alias " + " ".join(f"{name}=/bin/{name}" for name in READERS))


def own_programs(bash: bashkit.Bash) -> dict[str, bytes]:
    """The files of our /bin, which call commands by name. bashkit's own would go around ours."""
    fs = bash.fs()
    scripts = {entry["name"]: f"'{entry['name']}' \"$@\"" for entry in fs.read_dir("/bin")}
    hidden = {f".{name}": fs.read_file(f"/bin/{name}") for name in _GUARDED}
    hidden |= {f".{name}": _MENDED.format(MENDS[name].when).encode() for name in _SOURCED}
    return hidden | {
        name: f"#!/bin/bash\n{script.replace('$ALIASES', ALIASES)}\n".encode()
        for name, script in (scripts | _WRAPPED).items()
    }


def provide(bash: bashkit.Bash, programs: Mapping[str, bytes]) -> None:
    folder = empty_folder()
    for name, content in programs.items():
        folder.write_file(f"/{name}", content)
        folder.chmod(f"/{name}", 0o755)
    for path in PROGRAM_FOLDERS:
        bash.mount(path, folder)


def stamps(bash: bashkit.Bash) -> list[dict[str, Any]]:
    """These differ once anything in /bin was written, removed or given another mode."""
    with suppress(RuntimeError):
        return bash.fs().read_dir("/bin")
    return []


def altered(bash: bashkit.Bash, programs: Mapping[str, bytes]) -> list[str]:
    """The paths in /bin that are not as they were provided."""
    found = listing(bash.fs(), "/bin")
    wanted = {f"/bin/{name}": File(content, 0o755) for name, content in programs.items()}
    # A link is in no listing.
    paths = {*found, *wanted, *(f"/bin/{name}" for name in bash.ls("/bin"))} - {"/bin"}
    return sorted(p for p in paths if p not in wanted or found.get(p) != wanted[p])


def devices(bash: bashkit.Bash) -> dict[str, tuple[str, int]]:
    """The sort and the mode of each thing in /dev, by its path."""
    with suppress(RuntimeError):
        found = ((entry["name"], entry["metadata"]) for entry in bash.fs().read_dir("/dev"))
        return {f"/dev/{name}": (about["file_type"], about["mode"]) for name, about in found}
    return {}
