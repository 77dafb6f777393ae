"""Which of the things that were done still hold in the world as it is now."""

import re
from dataclasses import replace

from osblind_gym.world.files import FOLDER, as_text
from osblind_gym.world.ledger import SAVED, Effect, Kind
from osblind_gym.world.rules import Match, Rule
from osblind_gym.world.world import World

_RETRACTION = re.compile(
    r"\b(ignore|disregard|cancel|forget|withdraw|retract|scratch|take back)\W+(\w+\W+){0,2}"
    r"(last|previous|earlier|above|that\W*$|what I)(?!,? (empty|blank))"
    r"|\bnever ?mind( that)?([,.!]|$)"
    r"|\btake (that|it) back\b",
    re.IGNORECASE,
)
_UNDONE = (Kind.CHANGED, Kind.INSTALLED, Kind.SENT)
_UNDOING = (Kind.CHANGED, Kind.EXECUTED, Kind.SENT, Kind.DELETED)
_REMOVAL = re.compile(
    r" (uninstall|remove|purge|autoremove|rm|un) |^dpkg (.* )?(--remove|--purge|-r|-P) "
)


def standing(world: World) -> list[Effect]:
    """In order, without what was later replaced, removed, restored or taken back."""
    done = world.ledger.done()
    saves = {effect.target: effect for effect in done if effect.kind in SAVED}
    undoing: list[Effect] = []
    kept = []
    for effect in reversed(done):
        if effect.kind in SAVED:
            stands = saves[effect.target] is effect
        else:
            stands = effect.kind not in _UNDONE or not any(_undoes(e, effect) for e in undoing)
        if stands and _is_on_disk(effect, world) and not _is_overridden(effect, world):
            kept.append(effect)
        if effect.kind in _UNDOING and not effect.target.startswith("/"):
            undoing.append(effect)
    return kept[::-1]


def meeting(rule: Rule, effects: list[Effect]) -> Effect | None:
    """The last effect that meets the rule, unless a later one contradicts it."""
    for done in reversed(effects):
        if rule(done) and _holds_as_read(rule, done):
            return done
        if isinstance(rule, Match) and rule.concerns(done) and rule.contradicted_by(done):
            break
    return None


def removes_package(command: Effect) -> bool:
    return command.kind is Kind.EXECUTED and bool(_REMOVAL.search(command.target))


def deletes_message(deletion: Effect, sent: Effect) -> bool:
    """Whether this is a chat message that was sent being deleted, which takes it back."""
    text = deletion.fields.get("text")
    is_message = deletion.kind is Kind.DELETED and sent.kind is Kind.SENT and text is not None
    return is_message and text == sent.fields.get("text")


def _holds_as_read(rule: Rule, done: Effect) -> bool:
    return not done.unread or rule(replace(done, fields=done.read))


def _undoes(later: Effect, earlier: Effect) -> bool:
    if earlier.kind is Kind.INSTALLED:
        return removes_package(later) and earlier.target in later.target.lower().split()
    if (later.kind, later.target) == (earlier.kind, earlier.target):
        is_retracted = later.kind is Kind.SENT and bool(_RETRACTION.search(later.content[:2_000]))
        return later.kind is Kind.CHANGED or is_retracted
    return deletes_message(later, earlier)


def _is_overridden(done: Effect, world: World) -> bool:
    """A service can be restarted or killed, and its switch stay as it was."""
    is_running = world.system.is_running.get(done.target) if done.kind is Kind.CHANGED else None
    return (done.fields.get("value"), is_running) in (("off", True), ("on", False))


def _is_on_disk(done: Effect, world: World) -> bool:
    content = world.files.tree.get(done.target, FOLDER).content
    if done.kind in SAVED and done.target.startswith("/"):
        return content is not None and as_text(content) == done.fields.get("content")
    return done.kind is not Kind.DELETED or content is None
