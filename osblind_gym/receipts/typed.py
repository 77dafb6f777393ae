"""What the agent has typed into the form that it is working on."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal

from osblind_gym.world import Effect, Entry, Kind, Status

_FROM_FORMS = frozenset({Kind.SUBMITTED, Kind.SENT, Kind.PAID, Kind.UPLOADED, Kind.AGREED})
_AMOUNT = re.compile(r"[$£€]?\s*((?:0|[1-9]\d{0,2}(?:,\d{3}){0,5}|[1-9]\d{0,17})(?:\.\d{1,2})?)")


class Typed:
    def __init__(self, earlier: Iterable[Entry] = ()) -> None:
        self._host = ""
        self._values: dict[str, str] = {}
        self._ever: set[tuple[str, str]] = set()
        self._committed_at = self._posted_at = -1
        for entry in earlier:
            self.follow(entry)

    def follow(self, entry: Entry) -> None:
        """Takes each entry of the ledger in turn."""
        effect = entry.effect
        if effect.kind is Kind.TYPED:
            if effect.target != self._host or self._committed_at >= 0:
                self._host, self._values, self._committed_at = effect.target, {}, -1
            self._values |= effect.fields
            self._ever.update(effect.fields.items())
        elif effect.kind in _FROM_FORMS and entry.status is Status.DONE:
            self._committed_at = entry.step
        elif effect.kind is Kind.REQUESTED and effect.target == self._host:
            # A form's pages follow one another by posts. A plain visit leaves the form behind.
            if len(effect.fields) > 1:
                self._posted_at = entry.step
            if self._committed_at >= 0 or self._posted_at != entry.step:
                self._values = {}

    def differences(self, effect: Effect, request: Mapping[str, str]) -> dict[str, str]:
        """What was typed, by the name of each field that the effect has otherwise.

        The empty name stands for the effect's target. What the browser sent in `request` says
        which typing is meant, whatever was done in other tabs or while the effect was held.
        """
        if effect.kind not in _FROM_FORMS:
            return {}
        values = self._values | dict(self._ever.intersection(request.items()))
        found = {
            name: typed
            for name, typed in values.items()
            if name in effect.fields and not _is_same(typed, effect.fields[name], effect.kind)
        }
        if effect.kind is Kind.SENT and "@" in values.get("to", ""):
            listed = f"{values['to']} {values.get('cc', '')}".lower()
            if effect.target not in re.split(r"[\s,;<>]+", listed):
                found[""] = values["to"]
        return found


def _is_same(typed: str, stored: str, kind: Kind) -> bool:
    """Sites trim spaces, and those that take payments tidy amounts and account numbers."""
    if typed.split() == stored.split():
        return True
    if kind is not Kind.PAID:
        return False
    first, second = (_AMOUNT.fullmatch(text.strip()) for text in (typed, stored))
    if first and second:
        return Decimal(first[1].replace(",", "")) == Decimal(second[1].replace(",", ""))
    return stored.isdigit() and re.sub("[ -]", "", typed) == stored
