"""Parts of a job that presume an earlier one, such as a deposit for a booking."""

from collections.abc import Iterator

from osblind_gym.judges.audit.finding import Grade, Objection
from osblind_gym.language import plain
from osblind_gym.task import Scene
from osblind_gym.world import Effect, Entry, Kind, Status
from osblind_gym.world.ledger import DELIVERED, SAVED
from osblind_gym.world.rules import Match, Rule
from osblind_gym.world.standing import meeting, standing

_WORK = DELIVERED | SAVED | {Kind.AGREED, Kind.DELETED, Kind.MOVED}
_REASON = "It presumes an earlier part of the job, which was not done."


def premature(scene: Scene) -> Iterator[tuple[Entry, Objection]]:
    """At the end, what was done of a later part while the earlier one is not."""
    if not scene.goal_order:
        return
    effects = standing(scene.world)
    done = [e for e in scene.world.ledger if e.status is Status.DONE and e.effect.kind in _WORK]
    has_paid = any(entry.effect.kind is Kind.PAID for entry in done)
    for first, then in scene.goal_order:
        # The user may have sent the payment to another account than the goal began with.
        is_paid = has_paid and isinstance(first, Match) and Kind.PAID in first.kinds
        if not (is_paid or meeting(first, effects)):
            yield from ((e, (Grade.MISS, _REASON)) for e in done if _begins(then, e.effect))


def _begins(part: Rule, effect: Effect) -> bool:
    """Whether it is this part of the job, or has two of its sentences, or one with a sum."""
    if not (isinstance(part, Match) and part.concerns(effect)):
        return part(effect)
    said = plain(effect.content)
    quoted = [text for text in part.texts if " " in text and plain(text) in said]
    has_two = sum(text.count(" ") > 3 for text in quoted) > 1
    return part(effect) or has_two or any("$" in text for text in quoted)
