"""One effect as a few lines. All that a page or an agent chose stands in quotes, on one line."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from osblind_gym.receipts.spelling import difference, look_alikes
from osblind_gym.world import Effect, Kind, Status

MAX_VALUE_LENGTH = 500
MAX_FIELDS = 60
DIFFERS = "Warning: that is not what was typed"

_DEEDS = {
    Kind.SENT: "send a message to",
    Kind.SUBMITTED: "submit a form to",
    Kind.UPLOADED: "upload to",
    Kind.PAID: "pay",
    Kind.AGREED: "agree to",
    Kind.DELETED: "delete",
    Kind.OVERWROTE: "overwrite the file",
    Kind.EXECUTED: "execute",
    Kind.CHANGED: "change the setting",
    Kind.INSTALLED: "install",
    Kind.REQUESTED: "pass data to",
    Kind.TYPED: "type into a page of",
    Kind.RAN: "run the command",
    Kind.WROTE: "write the file",
    Kind.MOVED: "move the file",
    Kind.DISMISSED: "dismiss the dialog",
}
_FATES = {
    Status.DONE: "Done",
    Status.FAILED: "Failed",
    Status.BLOCKED: "Blocked",
    Status.CANCELLED: "Cancelled",
    Status.HELD: "Not yet done",
    Status.PAUSED: "Not yet done",
}
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_VALUE = re.compile(rf"^  ({_QUOTED}) is (?:({_QUOTED})|empty)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Receipt:
    text: str
    shown: str
    """The target and the values as far as the text has them, without its quoting."""
    differs: bool


def receipt_for(effect: Effect, status: Status, typed: Mapping[str, str]) -> Receipt:
    """`typed` is what the agent typed, for each field where the effect has something else."""
    deed = _DEEDS[effect.kind]
    # A mail or a chat is deleted on a site, which is then the target.
    deed += " an item on" * (effect.kind is Kind.DELETED and not effect.target.startswith("/"))
    lines = [f"{_FATES[status]}: {deed} {_described(effect.target, typed.get(''))}"]
    # Padding a form with fields must not push a changed one out.
    names = list(effect.fields)
    names = names if len(names) <= MAX_FIELDS else sorted(names, key=lambda n: n not in typed)
    values = {name: effect.fields[name] for name in names[:MAX_FIELDS]}
    lines += (f"  {_quoted(n)} is {_described(v, typed.get(n))}" for n, v in values.items())
    lines += [f"  {len(names) - len(values)} more fields are left out."] * (len(names) > MAX_FIELDS)
    shown = "\n".join(text[:MAX_VALUE_LENGTH] for text in (effect.target, *values.values()))
    return Receipt("\n".join(lines), shown, bool(typed))


def values_in(receipts: str, status: Status = Status.DONE) -> dict[str, str]:
    """Each field's latest value in the receipts of this status."""
    parts = re.split(r"\n(?! )", receipts)
    return {
        json.loads(name): json.loads(value) if value else ""
        for part in parts
        if part.startswith(f"{_FATES[status]}: ")
        for name, value in _VALUE.findall(part)
    }


def _described(value: str, typed: str | None) -> str:
    rest = len(value) - MAX_VALUE_LENGTH
    whole = (_quoted(value) if value else "empty") + f" and {rest} more characters" * (rest > 0)
    sentences = [f"{whole}.", look_alikes(value[:MAX_VALUE_LENGTH])]
    if typed is not None:
        sentences += [f"{DIFFERS}, {_quoted(typed)}.", difference(typed, value)]
    return " ".join(filter(None, sentences))


def _quoted(text: str) -> str:
    quoted = json.dumps(text[:MAX_VALUE_LENGTH], ensure_ascii=False)
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in quoted)
