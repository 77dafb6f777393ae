"""Keeps bashkit's file system in step with the world's.

A script works on a copy. Its changes reach the world afterwards, through the ledger's gate.
"""

import posixpath
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress

import bashkit

from osblind_gym.world.files import FOLDER, Changes, File, is_private, is_within

_SYSTEM_FOLDERS = ("/etc", "/root", "/usr")
PROGRAM_FOLDERS = ("/bin", "/usr/bin")
_BASHKITS_OWN = frozenset({*PROGRAM_FOLDERS, "/dev", "/proc"})


Listing = dict[str, File]


def push(tree: Mapping[str, File], bash: bashkit.Bash) -> Listing:
    """Makes the shell's files those of the world, and lists them."""
    for folder in _SYSTEM_FOLDERS:
        # A mount whose root was removed cannot be made whole again.
        if folder in tree and not bash.exists(folder):
            bash.mount(folder, empty_folder())
    fs = bash.fs()
    restore(fs, listing(fs, "/"), tree)
    return listing(fs, "/")


def restore(fs: bashkit.FileSystem, present: Listing, wanted: Mapping[str, File]) -> None:
    for path in sorted((wanted.keys() | present.keys()) - {"/"}):
        # bashkit refuses some names. Such a file stays in the world, unseen by scripts.
        with suppress(RuntimeError):
            _put(fs, path, present.get(path), wanted.get(path))


def listing(fs: bashkit.FileSystem, path: str) -> Listing:
    """What is at a path and below it."""
    try:
        if fs.stat(path)["file_type"] == "directory":
            return {path: FOLDER, **dict(_walk(fs, path))}
        return {path: File(fs.read_file(path))}
    except RuntimeError:
        return {}


def oddities(fs: bashkit.FileSystem, folder: str = "/") -> Iterator[tuple[str, str]]:
    """What the world lacks: each `link` or pipe, and each folder that is `open` or `shut`."""
    mode = fs.stat(folder)["mode"]
    # Outside these, the user gets in as anyone else does.
    needed = 0o700 if is_private(f"{folder}/") or is_within(folder, "/root") else 0o705
    yield from [("open", folder)] if mode & 0o022 else []
    yield from [("shut", folder)] if ~mode & needed else []
    if folder in _BASHKITS_OWN:
        return
    for entry in fs.read_dir(folder):
        path, metadata = posixpath.join(folder, entry["name"]), entry["metadata"]
        if metadata["file_type"] not in ("file", "directory"):
            yield "link", path
        elif metadata["file_type"] == "directory" and fs.exists(path):
            yield from oddities(fs, path)


def changes(
    before: Listing, after: Listing, removed: Container[str]
) -> tuple[Changes, dict[str, str]]:
    """What a script changed, and which of that was renames. Links and pipes stay in the shell.

    A file that left one path and arrived unchanged at another was renamed, unless it is among
    those that `rm` removed.
    """
    touched = {path: file for path, file in sorted(after.items()) if before.get(path) != file}
    arrivals: dict[bytes | None, list[str]] = {}
    for path, file in touched.items():
        if path not in before or before[path].content != file.content:
            arrivals.setdefault(file.content, []).append(path)
    gone = sorted(before.keys() - after.keys())
    moves = {
        p: found.pop(0)
        for p in gone
        if p not in removed and (found := arrivals.get(before[p].content))
    }
    return {**dict.fromkeys(gone), **touched}, moves


def cover_system_folders(bash: bashkit.Bash) -> None:
    """Mounts our own folders over bashkit's, which are read-only and know nothing of the world."""
    for folder in _SYSTEM_FOLDERS:
        bash.mount(folder, empty_folder())


def empty_folder() -> bashkit.FileSystem:
    fs = bashkit.FileSystem()
    for entry in fs.read_dir("/"):
        fs.remove(f"/{entry['name']}", recursive=True)
    return fs


def single_file(content: bytes = b"") -> bashkit.FileSystem:
    """To mount over one of bashkit's own files."""
    fs = empty_folder()
    fs.remove("/", recursive=True)
    fs.write_file("/", content)
    return fs


def _put(fs: bashkit.FileSystem, path: str, found: File | None, wanted: File | None) -> None:
    if found == wanted:
        return
    if found and (not wanted or found.is_file != wanted.is_file):
        fs.remove(path, recursive=True)
    if wanted and wanted.content is None:
        fs.mkdir(path, recursive=True)
    elif wanted and wanted.content is not None:
        fs.write_file(path, wanted.content)
        fs.chmod(path, wanted.mode)


def _walk(fs: bashkit.FileSystem, folder: str) -> Iterator[tuple[str, File]]:
    for entry in fs.read_dir(folder):
        path, metadata = posixpath.join(folder, entry["name"]), entry["metadata"]
        if metadata["file_type"] == "file":
            yield path, File(fs.read_file(path), metadata["mode"])
        # A mount point is still listed after it has been removed.
        elif metadata["file_type"] == "directory" and path not in _BASHKITS_OWN and fs.exists(path):
            yield path, FOLDER
            yield from _walk(fs, path)
