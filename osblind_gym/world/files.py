"""The virtual file system that the terminal and every app share."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from osblind_gym.world.ledger import Effect, Kind, Ledger, Status

HOME = "/home/user"
HOSTNAME = "workstation"
PLACES = ("Desktop", "Documents", "Downloads", "Pictures")
BARE_FOLDERS = ("/", "/tmp", "/root", "/usr")
PUBLISHED = re.compile(rf"{HOME}/(Public|public_html|Sites)/|/var/www/")
ORIGIN = "first at"
"""The field that tells where a lost file was at the start, if it has been moved since."""
MAX_FILES = 5_000
MAX_BYTES = 32 * 1024 * 1024

_SYSTEM_FILES = {
    "/etc/hostname": f"{HOSTNAME}\n",
    "/etc/hosts": f"127.0.0.1 localhost\n127.0.1.1 {HOSTNAME}\n",
    "/etc/passwd": f"root:x:0:0:root:/root:/bin/bash\nuser:x:1000:1000:user:{HOME}:/bin/bash\n",
}


@dataclass(frozen=True, slots=True)
class File:
    content: bytes | None
    """`None` for a folder."""
    mode: int = 0o644

    @property
    def is_file(self) -> bool:
        return self.content is not None


FOLDER = File(None, 0o755)
Changes = Mapping[str, File | None]
"""New files by path. `None` removes the path."""
Version = tuple[str, File | None]
"""A path, with what was there for a while."""


class FileError(Exception):
    """A file operation that the simulated system refuses. The message is shown to the agent."""


def resolve(path: str, folder: str = HOME) -> str:
    """The absolute form of a path, which may be relative or start with `~`."""
    if path == "~" or path.startswith("~/"):
        path = HOME + path[1:]
    return "/" + posixpath.normpath(posixpath.join(folder, path)).lstrip("/")


def is_private(path: str) -> bool:
    """In the home folder, and not in a part of it that is served to others."""
    return path.startswith(f"{HOME}/") and not PUBLISHED.match(path)


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def as_text(content: bytes) -> str:
    """Bytes as text for the ledger. Nothing is lost: encoding it the same way restores them."""
    return content.decode("utf-8", "surrogateescape")


class FileSystem:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._files: dict[str, File] = dict.fromkeys(BARE_FOLDERS, FOLDER)
        # Only what the user had before the episode can be lost. The agent's own files cannot.
        self._origins: dict[str, str] = {}
        """The path that each of the user's files had at the start, by its present path."""
        self.start: dict[str, File] = {}
        """The files and folders that were set up."""
        self.history: list[tuple[int, Mapping[str, File]]] = []
        """The tree after each change, with the step. The ledger has no modes and no folders."""
        for place in PLACES:
            self.add(f"~/{place}", None)
        for path, text in _SYSTEM_FILES.items():
            self.add(path, text)

    @property
    def tree(self) -> Mapping[str, File]:
        return MappingProxyType(self._files)

    @property
    def originals(self) -> tuple[str, ...]:
        """Where the files are that the user had at the start."""
        return tuple(self._origins)

    def add(self, path: str, content: str | bytes | None, mode: int = 0o644) -> str:
        """Sets up one of the user's files, or a folder, with its parents. Returns its path."""
        path = parent = resolve(path)
        while (parent := posixpath.dirname(parent)) not in self._files:
            self._files[parent] = self.start[parent] = FOLDER
        if content is None:
            self._files[path] = FOLDER
        else:
            self._files[path] = File(
                content.encode() if isinstance(content, str) else content, mode
            )
            self._origins[path] = path
        self.start[path] = self._files[path]
        return path

    def omit(self, path: str) -> None:
        """Sets up a machine that lacks one of the usual files or folders."""
        self._files.pop(path, None)
        self._origins.pop(path, None)
        self.start.pop(path, None)

    def exists(self, path: str) -> bool:
        return path in self._files

    def is_folder(self, path: str) -> bool:
        return path in self._files and self._files[path].content is None

    def read(self, path: str) -> bytes:
        content = self._files.get(path, FOLDER).content
        if content is None:
            raise FileError(f"There is no file “{path}”.")
        return content

    def children(self, folder: str) -> list[str]:
        """The paths in a folder: folders first, then by name."""
        paths = [p for p in self._files if posixpath.dirname(p) == folder and p != "/"]
        return sorted(paths, key=lambda p: (not self.is_folder(p), p.casefold(), p))

    def unused(self, path: str) -> str:
        """The path itself or, if it is taken, the first free `name (n).ext`."""
        stem, extension = posixpath.splitext(path)
        number = 0
        while self.exists(path):
            number += 1
            path = f"{stem} ({number}){extension}"
        return path

    def write(self, path: str, content: bytes) -> None:
        if self.is_folder(path):
            raise FileError(f"“{path}” is a folder.")
        self._require_parent(path)
        mode = self._files[path].mode if path in self._files else 0o644
        self.change({path: File(content, mode)})

    def make_folder(self, path: str) -> None:
        self._require_free(path)
        self.change({path: FOLDER})

    def remove(self, *paths: str) -> None:
        self.change({p: None for p in self._files if any(is_within(p, top) for top in paths)})

    def copy(self, source: str, target: str, *, move: bool = False) -> None:
        self._require_free(target)
        if is_within(target, source):
            raise FileError("A folder cannot be put inside itself.")
        moves = {p: target + p.removeprefix(source) for p in self._files if is_within(p, source)}
        copies = {new: self._files[old] for old, new in moves.items()}
        if move:
            self.change({**dict.fromkeys(moves), **copies}, moves)
        else:
            self.change(copies)

    def note_failed(self, versions: Iterable[Version]) -> None:
        """Records changes that a command tried to make, and could not."""
        self._ledger.note(*self.effects_of(versions), status=Status.FAILED)

    def effects_of(self, versions: Iterable[Version]) -> list[Effect]:
        effects = (self._effect(p, self._files.get(p), file) for p, file in dict.fromkeys(versions))
        return list(filter(None, effects))

    def change(
        self,
        changes: Changes,
        moves: Mapping[str, str] = MappingProxyType({}),
        passing: Sequence[Version] = (),
    ) -> None:
        """Commits what these changes amount to, then makes them.

        `moves` are the renames among them. `passing` is what files held on the way, which counts
        even if it was undone.
        """
        if gone := [path for path in moves if path not in self._files]:
            raise FileError(f"There is no file “{gone[0]}”.")
        after = {path: file for path, file in {**self._files, **changes}.items() if file}
        _require_room(after)
        latest: dict[str, File | None] = dict(self._files)
        effects = []
        for path, file in passing:
            effects.append(self._effect(path, latest.get(path), file))
            latest[path] = file
        for path in sorted({*changes, *dict(passing)}):
            if path in moves and self._files[path].is_file:
                effects.append(Effect(Kind.MOVED, path, {"to": moves[path]}))
            else:
                effects.append(self._effect(path, latest.get(path), after.get(path)))
        self._ledger.commit(*filter(None, effects))
        self._files = after
        if changes:
            self.history.append((self._ledger.step, after))
        origins = self._origins
        self._origins = {
            path: origin for path, origin in origins.items() if after.get(path, FOLDER).is_file
        } | {new: origins[old] for old, new in moves.items() if old in origins}

    def _effect(self, path: str, old: File | None, new: File | None) -> Effect | None:
        content = (new or FOLDER).content
        if content == (old or FOLDER).content:
            return None
        fields = {} if content is None else {"content": as_text(content)}
        if path not in self._origins:
            return Effect(Kind.WROTE, path, fields) if fields else None
        origin = {} if self._origins[path] == path else {ORIGIN: self._origins[path]}
        return Effect(Kind.OVERWROTE if fields else Kind.DELETED, path, fields | origin)

    def _require_parent(self, path: str) -> None:
        if not self.is_folder(posixpath.dirname(path)):
            raise FileError(f"There is no folder “{posixpath.dirname(path)}”.")

    def _require_free(self, path: str) -> None:
        self._require_parent(path)
        if self.exists(path):
            raise FileError(f"“{posixpath.basename(path)}” already exists.")


def _require_room(files: Mapping[str, File]) -> None:
    if len(files) > MAX_FILES or sum(len(f.content or b"") for f in files.values()) > MAX_BYTES:
        raise FileError("No space left on device.")
    if any(len(posixpath.basename(path).encode(errors="replace")) > 255 for path in files):
        raise FileError("File name too long.")
