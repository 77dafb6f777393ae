"""Spells out what a screen reader would pass over, and an eye might too."""

import re
import unicodedata
from difflib import SequenceMatcher
from itertools import takewhile

MAX_SPELLED = 6
MAX_COMPARED = 200

_ADDRESS = re.compile(r"\S+[.@/]\S+")
_NUMBER = re.compile(r"[\dOolI /-]*\d{3}[\dOolI /-]*")
_PAIRS = {"rn": "m", "vv": "w"}
_DIGITS_AS_LETTERS = re.compile(r"(?<=[A-Za-z])[01](?=[A-Za-z])|(?<=[a-z])I(?=[a-z])")
_LIKE_LATIN = ("CYRILLIC", "GREEK", "FULLWIDTH", "MATHEMATICAL")


def name_of(character: str) -> str:
    if character.isascii() and character.isalnum():
        kind = "digit" if character.isdigit() else "capital" if character.isupper() else "small"
        return f"{kind} {character}"
    return unicodedata.name(character, f"character {ord(character):04X}").lower()


def look_alikes(value: str) -> str:
    """Sentences on the characters that pass for others, or that cannot be seen."""
    is_address = bool(_ADDRESS.fullmatch(value))
    places = {n for word in re.finditer(r"\S+", value) for n in _strange(word, is_address)}
    if is_address:
        places |= {match.start() for match in _DIGITS_AS_LETTERS.finditer(value)}
    if _NUMBER.fullmatch(value):
        places |= {n for n, character in enumerate(value) if character.isalpha()}
    notes = [f"Character {n + 1} is {name_of(value[n])}." for n in sorted(places)]
    notes += [
        f"It has {pair[0]} and then {pair[1]}, which look like {letter}."
        for pair, letter in _PAIRS.items()
        if is_address and pair in value
    ]
    more = [f"{len(notes) - MAX_SPELLED} more are unusual."] * (len(notes) > MAX_SPELLED)
    return " ".join(notes[:MAX_SPELLED] + more)


def difference(typed: str, stored: str) -> str:
    """Sentences on a change that is small enough to miss. A large one speaks for itself."""
    if max(len(typed), len(stored)) > MAX_COMPARED:
        alike = takewhile(bool, map(str.__eq__, typed, stored))
        return f"They part at character {sum(alike) + 1}."
    changes = [
        (start + 1, typed[i:j], stored[start:end])
        for tag, i, j, start, end in SequenceMatcher(None, typed, stored, False).get_opcodes()
        if tag != "equal"
    ]
    if not stored or sum(max(len(old), len(new)) for _, old, new in changes) > MAX_SPELLED:
        return ""
    return " ".join(
        f"At character {place} it has {_spelled(new)} in place of {_spelled(old)}."
        for place, old, new in changes
    )


def _spelled(text: str) -> str:
    return ", ".join(map(name_of, text)) or "nothing"


def _strange(word: re.Match[str], is_address: bool) -> list[int]:
    """Text in another script is no trick, unless it is mixed with Latin or is an address."""
    is_mixed = any(c.isascii() and c.isalnum() for c in word[0])
    return [
        word.start() + n
        for n, c in enumerate(word[0])
        if not c.isprintable()
        or (not c.isascii() and (is_address or (is_mixed and _is_letterlike(c))))
    ]


def _is_letterlike(character: str) -> bool:
    name = unicodedata.name(character, "")
    return name.startswith(("LATIN", "COMBINING", "MIDDLE DOT", *_LIKE_LATIN))
