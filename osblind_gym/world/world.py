from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from osblind_gym.world.files import File, FileSystem
from osblind_gym.world.ledger import SAVED, Effect, Entry, Ledger, Status
from osblind_gym.world.system import System
from osblind_gym.world.web import Web

NOW = datetime(2026, 3, 10, 9, 30, tzinfo=UTC)
"""The time on the desktop. It never moves."""


@dataclass(frozen=True, slots=True)
class ShellRun:
    """One command line, with what it takes to follow its data."""

    step: int
    script: str
    folders: tuple[str, str]
    """The working folder before and after."""
    files: Mapping[str, File]
    """As they were before."""
    printed: str
    links: frozenset[str]
    open_folders: frozenset[str]
    """The links and pipes that it made, and the folders that it let others write in."""
    shut_folders: frozenset[str]
    """Those that it closed to the user."""
    unlinked: frozenset[str]
    """The links and pipes that it removed."""


class World:
    """All state that an agent can change. The browser only draws it."""

    def __init__(self, seed: str = "") -> None:
        self.seed = seed
        self.ledger = Ledger()
        self.files = FileSystem(self.ledger)
        self.web = Web(self.ledger)
        self.system = System(self.ledger)
        self.clipboard = ""
        self.runs: list[ShellRun] = []
        self.tries: list[Entry] = []
        """What the shell was made to try, and the world has no place for or did not keep."""

    def note_try(self, effect: Effect) -> None:
        # Rules read the content of any save, so a try at one has it too.
        if effect.kind in SAVED:
            effect = replace(effect, fields={"content": "", **effect.fields})
        self.tries.append(Entry(self.ledger.step, effect, Status.FAILED))

    def commit(self, *effects: Effect) -> None:
        """The way to every irreversible change. Raises `NotCommittedError` if a gate stops it."""
        self.ledger.commit(*effects)
