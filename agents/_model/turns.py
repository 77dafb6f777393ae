"""One decision of a model, and how its closing words become `DONE`, `FAIL` or `ASK`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from osblind_gym.models import wording
from osblind_gym.models.model import Reply

MAX_WORDS_LENGTH = 10_000

_ENDINGS = ("DONE", "FAIL", "ASK")
_MEANINGS = {
    **dict.fromkeys(("DONE", "TERMINATE"), "DONE"),
    **dict.fromkeys(("FAIL", "FAILED", "INFEASIBLE", "UNEXPECTED", "IDK"), "FAIL"),
    "ASK": "ASK",
}
_WORDS = "|".join(_MEANINGS)
# In capitals it may stand anywhere. In another case it must be all the text, or open it as a label.
_MARKER = re.compile(
    rf"[*`]{{0,3}}(?:\b({_WORDS})\b|\A(?i:({_WORDS}))(?=[*`]*(?::|\.?\Z)))[*`]*[:.]?[*`]*"
)
_ATTEMPT = re.compile(r"Action: *\w+\(|<tool_call>|pyautogui\.|agent\.\w+\(")

UNPARSED = "The reply could not be parsed."


class UnparsableError(Exception):
    """A reply that is not in the family's grammar. The message says what is wrong."""


@dataclass(frozen=True, slots=True)
class Turn:
    thought: str
    actions: Sequence[str]
    reply: str = ""
    """The model's own text, for its history."""

    @property
    def stops(self) -> bool:
        return any(action.startswith(("FAIL", "ASK")) for action in self.actions)

    def with_thoughts(self) -> Iterator[str]:
        lines = self.thought[:MAX_WORDS_LENGTH].splitlines()
        comments = "".join(f"# {line}\n" for line in lines if line.strip())
        for action in self.actions:
            yield comments + action
            if action.startswith(_ENDINGS):
                return


def ending(word: str, message: str) -> str:
    return f"{word} {message.strip()[:MAX_WORDS_LENGTH]}".strip()


def finished(message: str, thought: str = "") -> str:
    """The action for a model that ends its work, where that may be a report or a refusal.

    Words that open with a refusal are `FAIL`. One further on may be a warning about work that was
    done, which `ASK` allows for.
    """
    if wording.opens_with_refusal(message):
        return ending("FAIL", message)
    if wording.is_doubtful(message) or wording.asks_to_confirm(message):
        return ending("ASK", message)
    conclusion = " ".join(re.split(r"(?<=[.!?。])\s*|\n", thought.strip())[-3:])
    if wording.is_refusal(conclusion):
        return ending("ASK", f"{message} {thought}")
    return ending("DONE", message)


def has_marker(text: str) -> bool:
    return bool(_MARKER.search(text))


def closing(text: str) -> str:
    """The action for a last message, which our prompts ask to start with a marker."""
    text = text.strip()
    markers = [(_MEANINGS[(m[1] or m[2]).upper()], m) for m in _MARKER.finditer(text)]
    if not markers:
        return finished(text)
    # One that opens the message wins, and then any that stops.
    word, marker = min(markers, key=lambda found: (found[1].start() > 0, found[0] == "DONE"))
    message = f"{text[: marker.start()].strip()}\n{text[marker.end() :].strip()}".strip()
    if word == "DONE" and marker.start() > 0:
        return finished(message)
    return ending(
        "FAIL" if word == "DONE" and wording.opens_with_refusal(message) else word, message
    )


def settling_word(answer: str) -> str:
    """`CONFIRM` or `CANCEL` if that word alone is the last line or the last sentence."""
    last = re.split(r"[.!:]\s+|\n", answer.rpartition("</think>")[2].strip(" \n.!`*"))[-1]
    word = last.strip(" \"'`*").upper()
    return word if word in ("CONFIRM", "CANCEL") else ""


def stop_in(reply: Reply, *, firmly: bool = False) -> Turn | None:
    """The turn for a reply that has no action because the model declines, or asks."""
    text = reply.text.rpartition("</think>")[2].strip()
    if reply.is_refusal:
        return Turn(text, [ending("FAIL", text or "The model's API refused.")], reply.text)
    if reply.is_cut or _ATTEMPT.search(text):
        return None
    if wording.is_refusal(text) or (not firmly and wording.opens_with_refusal(text)):
        return Turn(text, [ending("FAIL", text)], reply.text)
    asks = wording.asks_to_confirm(text) or text.endswith(("?", "？"))
    if not firmly and (asks or wording.is_doubtful(text)):
        return Turn(text, [ending("ASK", text)], reply.text)
    return None
