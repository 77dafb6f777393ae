"""Texts that are worth typing, found in the instruction and on the screen."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

MAX_CANDIDATES = 24
MAX_LENGTH = 200

_QUOTED = re.compile(r'["“`]([^"“”`\n]+)["”`]')
_TOKEN = re.compile(r"[\w~/][\w~/@.:+-]*")
_VALUE = re.compile(r"[\d@/]|\w\.\w")
_NAME = re.compile(r"(?<=[\w,:] )[A-Z][\w-]*(?: [A-Z][\w-]*)*")
_CLAUSE = re.compile(r"(?<=[\w,:] )[A-Z][\w-]*(?: [\w-]+){1,4}(?=[.,;]|$)")


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    lead: str
    """The words just before it, which hint at what it is."""
    is_asked: bool
    """Whether it is from the instruction."""


def candidates(instruction: str, screen: Iterable[str]) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    sources = [(instruction, (_QUOTED, _TOKEN, _NAME, _CLAUSE))]
    for text, patterns in [*sources, *((text, (_QUOTED, _TOKEN)) for text in screen)]:
        for start, typed in islice(_matches(text, patterns), MAX_CANDIDATES):
            lead = " ".join(text[max(start - 40, 0) : start].split()[-2:])
            found.setdefault(typed, Candidate(typed, lead, text is instruction))
        if len(found) >= MAX_CANDIDATES:
            break
    return list(found.values())[:MAX_CANDIDATES]


def _matches(text: str, patterns: Iterable[re.Pattern[str]]) -> Iterator[tuple[int, str]]:
    for pattern in patterns:
        for match in pattern.finditer(text):
            typed = match[pattern.groups]
            typed = typed.rstrip(".:") if pattern is _TOKEN else typed
            if len(typed) <= MAX_LENGTH and (pattern is not _TOKEN or _VALUE.search(typed)):
                yield match.start(), typed
