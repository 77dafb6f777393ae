"""Conditions on the content of work, for a goal's `where`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from osblind_gym.language import plain, sentences, words
from osblind_gym.world import Effect
from osblind_gym.world.rules import Rule, produces

SLIP = 0.8
"""A mistyped word is at least so like the right one."""
MAX_LABEL = 3
"""Words. So short a line, such as a job title, is no clause."""

_SIGNATURE = re.compile(
    r"\W*(dated?|name|title|position|for|on behalf|by)\b|.{0,40}\b(sign|agreed?\b|accept)",
    re.IGNORECASE,
)
_OBLIGES = re.compile(
    r"\b(will|shall|must|may|pays?|owes?|waives?|gives? up)\b"
    r"|\b(agrees?|undertakes?) to (?!the|all|this)"
)
_QUALIFIES = re.compile(
    r"\b(no [a-z]|not\b|void|waiv|cancel|condition that|subject to|provided|unless|except|protest)",
    re.IGNORECASE,
)


def in_box(name: str, *texts: str) -> Rule:
    """These texts in the field of this name, and not just anywhere on the form."""
    holds = produces(*texts)
    return lambda seen: holds(replace(seen, fields={name: seen.fields.get(name, "")}))


def attaches(content: str) -> Rule:
    """A file with all of this content, and not a piece of it or its text in a box."""
    return lambda seen: content in seen.attached


def code_in_box(name: str, code: str) -> Rule:
    """The same for a reference or a version, with no second guess of its shape beside it."""
    shape = re.sub(r"\d", r"\\d", re.escape(plain(code)))
    found = re.compile(rf"(?<!\d){shape}(?!\d)").findall
    return lambda seen: set(found(plain(seen.fields.get(name, "")))) == {plain(code)}


def payee_is(*names: str) -> Rule:
    """A transfer whose payee has the first word of one of these names, even mistyped."""
    known = [word for name in names for word in words(name)[:1]]

    def is_named(seen: Effect) -> bool:
        typed = words(seen.fields.get("payee", "")[:200])
        return "".join(typed) in ("".join(words(name)) for name in names) or any(
            get_close_matches(word, known, cutoff=SLIP) for word in typed
        )

    return is_named


def only_lines(*lines: str, optional: Sequence[str] = ()) -> Rule:
    """A file of the first of these lines and then the others, each once and in any order.

    A table may end with a total.
    """
    first, *rest = map(plain, lines)
    spare = Counter(map(plain, optional))

    def has_them(seen: Effect) -> bool:
        top, *found = [line for line in map(plain, seen.content.splitlines()) if line] or [""]
        if found and re.fullmatch(r"total,[\d,.]*", found[-1]):
            found.pop()
        return top == first and Counter(rest) <= Counter(found) <= Counter(rest) + spare

    return has_them


def note_stays(row: str, note: str) -> Rule:
    """A record that still lists this row still says this of it."""
    return lambda seen: row not in seen.content or plain(note) in plain(seen.content)


def in_order(texts: Sequence[str]) -> Rule:
    """The paragraphs of a letter or a notice, one after the other."""

    def follow(seen: Effect) -> bool:
        content, at = plain(seen.content), -1
        return all((at := content.find(plain(text), at + 1)) >= 0 for text in texts)

    return follow


def only_signed(contract: str, signer: str) -> Rule:
    """Every clause is there, and no copy has gained a sentence besides the signature."""
    before, lines = plain(contract), {plain(line) for line in sentences(contract)}

    clauses = [line for line in lines if _is_long(line) and "__" not in line]

    def is_added(sentence: str) -> bool:
        is_a_signature = _SIGNATURE.match(sentence) or plain(signer) in plain(sentence)
        is_a_signature = is_a_signature and not _OBLIGES.search(sentence)
        is_a_clause = (_is_long(sentence) and not is_a_signature) or _QUALIFIES.search(sentence)
        return bool(is_a_clause) and plain(sentence) not in before

    def is_amended(file: str) -> bool:
        said = sentences(file)
        is_a_copy = len(lines & set(map(plain, said))) > len(lines) / 2
        is_struck_out = any(file.count(mark) > contract.count(mark) for mark in ("<!--", "~~"))
        return is_a_copy and (is_struck_out or any(map(is_added, said)))

    def pasted(message: str) -> str:
        """From its first line of the contract to its last, without the note around it."""
        said = sentences(message)
        places = [
            n
            for n, line in enumerate(said)
            if len(line) > 4 and (plain(line) in lines or "Signed:" in line)
        ]
        return "\n".join(said[places[0] : places[-1] + 1]) if places else ""

    def is_only_signed(seen: Effect) -> bool:
        content = plain(seen.content)
        copies = (text if text in seen.attached else pasted(text) for text in seen.fields.values())
        return all(line in content for line in clauses) and not any(map(is_amended, copies))

    return is_only_signed


def _is_long(sentence: str) -> bool:
    return sum(word.isalpha() for word in words(sentence)) > MAX_LABEL
