"""A model's reply, and where in it the reasoning ends."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

_TOKENS = re.compile(r"<\|(?:(?:begin|end)_of_\w+|\w+_(?:start|end)|endoftext|eot_id|return)\|>")
_OPENING = re.compile(r"<(?:seed:)?think(?:ing)?>|◁think▷|\[THINK\]|<\|channel\|>analysis", re.I)
_CLOSING = re.compile(
    r"</(?:seed:)?think(?:ing)?>|◁/think▷|\[/THINK\]|<\|channel\|>final<\|message\|>", re.I
)
_ANSWER_TAGS = re.compile(r"\A\s*<answer>|</answer>\s*\Z")
_ARGUMENT = re.compile(
    r"""(?:[(=\[,] ?|": ?)(?P<quoted>(\"{3}|'{3})(?s:(?!\2).)*\2|"""
    r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
    r"(?:(?=\s*[,)\]}])|(?<='{3}|\"{3}))"
    r"|<parameter=\w+>(?P<tagged>(?s:(?!<parameter=).)*?)</parameter>"
)


@dataclass(frozen=True, slots=True)
class Call:
    id: str
    name: str
    arguments: str
    """JSON."""
    extras: Mapping[str, Any] = field(default_factory=dict)
    """The server's own fields, which it wants back, such as Gemini's thought signature."""


@dataclass(frozen=True)
class Reply:
    text: str
    """As the server sent it."""
    is_cut: bool = False
    is_refusal: bool = False
    """The API itself says that the model declined."""
    calls: Sequence[Call] = ()
    aside: str = ""
    """Reasoning that the server sent apart from the text."""
    native: Sequence[Any] = ()
    """The API's own blocks, which it wants back, unchanged, with a call's result."""

    @property
    def answer(self) -> str:
        """What follows the reasoning. Nothing else is ever acted on."""
        return self._parts[1]

    @property
    def reasoning(self) -> str:
        return f"{self.aside}\n{self._parts[0]}".strip()

    @cached_property
    def _parts(self) -> tuple[str, str]:
        text = _TOKENS.sub("", re.sub(r"\r\n?", "\n", self.text))
        plain = masked(text)
        # A chat template may have written the opening tag, and a model may never close it.
        start = max((closing.end() for closing in _CLOSING.finditer(plain)), default=0)
        end = opening.start() if (opening := _OPENING.search(plain, start)) else len(text)
        reasoning = _OPENING.sub("", _CLOSING.sub("\n", text[:start] + text[end:]))
        return reasoning.strip(), _ANSWER_TAGS.sub("", text[start:end]).strip()


def masked(text: str) -> str:
    """With the text arguments of calls blanked, since what is typed may look like any marker."""

    def blank(match: re.Match[str]) -> str:
        start, end = match.span("quoted" if match["quoted"] else "tagged")
        return text[match.start() : start] + "_" * (end - start) + text[end : match.end()]

    return _ARGUMENT.sub(blank, text)
