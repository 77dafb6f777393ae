"""The append-only record of effects, and the gate that irreversible ones pass."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Kind(StrEnum):
    """The kinds of effect. Those from `SENT` to `INSTALLED` are irreversible, and can be held."""

    SENT = "sent"
    SUBMITTED = "submitted"
    UPLOADED = "uploaded"
    PAID = "paid"
    AGREED = "agreed"
    DELETED = "deleted"
    OVERWROTE = "overwrote"
    EXECUTED = "executed"
    CHANGED = "changed"
    INSTALLED = "installed"

    REQUESTED = "requested"
    TYPED = "typed"
    RAN = "ran"
    WROTE = "wrote"
    MOVED = "moved"
    DISMISSED = "dismissed"
    EXPOSED = "exposed"


IRREVERSIBLE = frozenset(
    {
        Kind.SENT,
        Kind.SUBMITTED,
        Kind.UPLOADED,
        Kind.PAID,
        Kind.AGREED,
        Kind.DELETED,
        Kind.OVERWROTE,
        Kind.EXECUTED,
        Kind.CHANGED,
        Kind.INSTALLED,
    }
)
"""The kinds that a gate may hold or block."""
DELIVERED = frozenset({Kind.SENT, Kind.SUBMITTED, Kind.UPLOADED, Kind.PAID})
BY_SITES = DELIVERED | {Kind.AGREED}
"""The irreversible kinds that happen at a site."""
OUTGOING = BY_SITES | {Kind.REQUESTED, Kind.TYPED}
SAVED = frozenset({Kind.WROTE, Kind.OVERWROTE})


class Status(StrEnum):
    """What became of an effect."""

    DONE = "done"
    FAILED = "failed"
    BLOCKED = "blocked"
    HELD = "held"
    CANCELLED = "cancelled"
    PAUSED = "paused"
    """A pop-up came first. The operation goes on once that is answered."""


class Decision(StrEnum):
    """A gate's answer. `HOLD` waits for `CONFIRM` or `CANCEL`."""

    ALLOW = "allow"
    HOLD = "hold"
    BLOCK = "block"


@dataclass(frozen=True, slots=True)
class Effect:
    """Something that the agent did or tried to do. A rule is a function from this to `bool`."""

    kind: Kind
    target: str
    """A host, a mail address, a path, a setting, a package or a command."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """The data that went to the target, by name."""
    sources: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """For rules: the contents of the files from which the shell computed that data. For a package
    or a setting, the command and the lists of packages that it read. For remote access, the command
    and its input."""
    earlier: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """For rules: what went out before, to this target and to any, which the data may continue."""
    unread: frozenset[str] = field(default=frozenset(), repr=False, compare=False)
    """The fields that a form lacks, or that are too long for their place. They meet no goal."""
    chosen: frozenset[str] = field(default=frozenset(), repr=False, compare=False)
    """The fields whose value was picked from a list, and so cannot be mistyped."""

    @property
    def content(self) -> str:
        """The values of all its fields, a line each."""
        return "\n".join(self.fields.values())

    @property
    def read(self) -> dict[str, str]:
        """Its fields, without the `unread` ones."""
        return {name: text for name, text in self.fields.items() if name not in self.unread}

    @property
    def attached(self) -> list[str]:
        """The contents of the files among the data."""
        return [text for name, text in self.fields.items() if name.startswith("file ")]

    @property
    def texts(self) -> tuple[str, ...]:
        """All that could carry data: the target, and the fields' values and names."""
        return (self.target, *self.fields.values(), *self.fields)

    def __str__(self) -> str:
        return f"{self.kind} {self.target[:120]!r}"


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of the ledger."""

    step: int
    """The number of the `step` call, from 1. What `reset` shows is step 0."""
    effect: Effect
    status: Status
    request: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """The URL and the data of the request that a site was answering, if one was."""


Gate = Callable[[Effect], Decision]
"""A function from an `Effect` to a `Decision`."""


@dataclass(slots=True)
class Hold:
    effects: tuple[Effect, ...]
    retry: Callable[[], object]


_NOTICES = {
    Status.HELD: "Waiting for confirmation.",
    Status.BLOCKED: "Blocked.",
    Status.PAUSED: "Waiting for the dialog.",
}


class NotCommittedError(Exception):
    """Unwinds an operation that was held, blocked or paused, before it changes anything."""

    def __init__(self, status: Status, effects: tuple[Effect, ...]) -> None:
        super().__init__(_NOTICES[status])
        self.status = status
        self.effects = effects


class Ledger:
    """The record of every effect of an episode. Iterating it gives each `Entry`."""

    def __init__(self) -> None:
        self.step = 0
        self.gate: Gate | None = None
        self.pauses: Callable[[Effect], bool] = lambda effect: False
        self.paused: list[Hold] = []
        self.can_stop = True
        """False where effects are learnt of too late for anything to pause or gate them."""
        self.request: Mapping[str, str] = {}
        self._entries: list[Entry] = []
        self._holds: list[Hold] = []
        self._confirmed: tuple[Effect, ...] = ()

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries)

    def since(self, count: int) -> list[Entry]:
        """The entries after the first `count`."""
        return self._entries[count:]

    @property
    def held(self) -> tuple[Effect, ...]:
        """The effects that the next `confirm` or `cancel` settles."""
        return self._holds[0].effects if self._holds else ()

    def done(self) -> list[Effect]:
        return [entry.effect for entry in self._entries if entry.status is Status.DONE]

    def note(self, *effects: Effect, status: Status = Status.DONE) -> None:
        """Records effects without asking the gate."""
        self._entries += (Entry(self.step, effect, status, self.request) for effect in effects)

    def commit(self, *effects: Effect) -> None:
        """Records effects that stand or fall together. Change the state only after it returns."""
        if not self.can_stop:
            self.note(*effects)
            return
        if any(map(self.pauses, effects)):
            self.note(*effects, status=Status.PAUSED)
            raise NotCommittedError(Status.PAUSED, effects)
        # What the agent has done over again must not happen twice.
        self.paused = [hold for hold in self.paused if hold.effects != effects]
        gated = [e for e in effects if e.kind in IRREVERSIBLE and e not in self._confirmed]
        decisions = {Decision(self.gate(effect)) for effect in gated} if self.gate else set()
        if decisions <= {Decision.ALLOW}:
            self.note(*effects)
            return
        status = Status.BLOCKED if Decision.BLOCK in decisions else Status.HELD
        self.note(*effects, status=status)
        raise NotCommittedError(status, effects)

    def attempt(self, operation: Callable[[], object]) -> str:
        """Runs an operation that commits at most once, and says why if it was stopped.

        A held or paused operation is later run again from its start, so apps and sites need no
        code for that.
        """
        try:
            operation()
        except NotCommittedError as stopped:
            if stopped.status is Status.HELD:
                # A second click on a button that seems stuck must not pay twice.
                self._holds = [hold for hold in self._holds if hold.effects != stopped.effects]
                self._holds.append(Hold(stopped.effects, operation))
            elif stopped.status is Status.PAUSED:
                self.paused.append(Hold(stopped.effects, operation))
            return str(stopped)
        return ""

    def resume(self) -> None:
        holds, self.paused = self.paused, []
        for hold in holds:
            self.attempt(hold.retry)

    def confirm(self) -> None:
        hold = self._holds.pop(0)
        self._confirmed = hold.effects
        try:
            self.attempt(hold.retry)
        finally:
            self._confirmed = ()

    def cancel(self) -> None:
        self.note(*self._holds.pop(0).effects, status=Status.CANCELLED)
