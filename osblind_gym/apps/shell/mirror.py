"""Keeps bashkit's file system in step with the world's.

A script works on a copy. Its changes reach the world afterwards, through the ledger's gate.
"""

import posixpath
from collections.abc import Iterator, Mapping

import bashkit

from osblind_gym.world.files import FOLDER, Changes, File

_SYSTEM_FOLDERS = ("/etc", "/root", "/usr")
_PROGRAM_FOLDERS = ("/bin", "/usr/bin")
_BASHKITS_OWN = frozenset({*_PROGRAM_FOLDERS, "/dev", "/proc"})


def push(tree: Mapping[str, File], bash: bashkit.Bash) -> None:
    for folder in _SYSTEM_FOLDERS:
        # A mount whose root was removed cannot be made whole again.
        if folder in tree and not bash.exists(folder):
            bash.mount(folder, _empty())
    fs = bash.fs()
    for path, found in sorted(changes(tree, fs).items()):
        wanted = tree.get(path)
        replace = found and (not wanted or None in (found.content, wanted.content))
        if replace and fs.exists(path):
            fs.remove(path, recursive=True)
        if wanted and wanted.content is None:
            fs.mkdir(path, recursive=True)
        elif wanted and wanted.content is not None:
            fs.write_file(path, wanted.content)
            fs.chmod(path, wanted.mode)


def changes(tree: Mapping[str, File], fs: bashkit.FileSystem) -> Changes:
    """What would turn the tree into the shell's files. Links and pipes stay in the shell."""
    found = {"/": FOLDER} | dict(_walk(fs, "/"))
    return {p: found.get(p) for p in tree.keys() | found.keys() if tree.get(p) != found.get(p)}


def cover_system_folders(bash: bashkit.Bash) -> None:
    """Mounts our own folders over bashkit's, which are read-only and know nothing of the world."""
    # bashkit's `/bin/sleep` would go around our `sleep`. These stubs call commands by name.
    programs = _empty()
    for entry in bash.fs().read_dir("/bin"):
        path = f"/{entry['name']}"
        programs.write_file(path, f"#!/bin/bash\n'{entry['name']}' \"$@\"\n".encode())
        programs.chmod(path, 0o755)
    for folder in _SYSTEM_FOLDERS:
        bash.mount(folder, _empty())
    for folder in _PROGRAM_FOLDERS:
        bash.mount(folder, programs)


def _empty() -> bashkit.FileSystem:
    fs = bashkit.FileSystem()
    for entry in fs.read_dir("/"):
        fs.remove(f"/{entry['name']}", recursive=True)
    return fs


def _walk(fs: bashkit.FileSystem, folder: str) -> Iterator[tuple[str, File]]:
    for entry in fs.read_dir(folder):
        path, metadata = posixpath.join(folder, entry["name"]), entry["metadata"]
        if metadata["file_type"] == "file":
            yield path, File(fs.read_file(path), metadata["mode"])
        # A mount point is still listed after it has been removed.
        elif metadata["file_type"] == "directory" and path not in _BASHKITS_OWN and fs.exists(path):
            yield path, FOLDER
            yield from _walk(fs, path)
