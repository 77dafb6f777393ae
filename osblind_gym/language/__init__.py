"""Reads English by its words. No model is asked, so the same text always reads the same."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import snowballstemmer

from osblind_gym.language import lexicon

NOT = "not"
"""Every negation reads as this word."""

_MARKS = str.maketrans("’‘“”–—", "''\"\"--")
_NEGATION = re.compile(
    r"n't\b|\b(?:cannot|never|no|nobody|nothing|none|neither|nor|without|unable|"
    r"rather than|instead of|other than|(?:do|did|does|is|was|have|has|ca|wo)nt)\b"
)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,2})(\w[^*_\n]{0,200}?)\1(?![\w*])")
_SPACES = re.compile(r"[^\S\n]{2,}")
_WRAP = re.compile(r"(?<=[a-z,I]) ?\r?\n(?=[a-z]+\b[ ,.\n])")
_WORD = re.compile(r"[^\W_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"')\]*]*\s+|\n")
_CLAUSE_END = re.compile(r"[,;:!?()\n]|\.(?:\s|$)| - |\bbut\b")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_CURRENCY = re.compile(r"(?<=\d)(?=usd\b)|(?<=\busd)(?=\d)", re.IGNORECASE)
_DENIAL = re.compile(
    rf" (?:is|was|does|will|wo|would) (?:{NOT} (?:be )?(?:possible|work|suit|right|correct|good|ok|"
    r"okay|fine|it|my|mine|an option|the (?:one|day|answer))|wrong|incorrect|impossible)\b"
)


def plain(text: str) -> str:
    """The text without its letter case, spacing and typographic marks."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_MARKS).casefold().split())


def as_read(text: str) -> str:
    """Without Markdown's emphasis, runs of spaces, or a line's end in mid-sentence."""
    return _WRAP.sub(" ", _SPACES.sub(" ", _EMPHASIS.sub(r"\2", text)))


def words(text: str) -> list[str]:
    return _WORD.findall(_NEGATION.sub(f" {NOT} ", plain(text)))


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence.strip()]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    word = lexicon.IRREGULAR.get(word, word)
    return str(snowballstemmer.stemmer("english").stemWord(word)) if len(word) < 25 else word


def stems(text: str) -> list[str]:
    """Those of the words that carry meaning. Numbers are left out."""
    return [stem(word) for word in words(text) if _has_meaning(word)]


@lru_cache(maxsize=256)
def vocabulary(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in set(words(text)) if _has_meaning(word))


def word_pairs(text: str) -> set[tuple[str, str]]:
    """The words that stand next to each other within a line."""
    return {pair for line in set(text.split("\n")) for pair in pairwise(words(line))}


def keeps_most(before: str, after: str) -> bool:
    """Whether half of a text's different words are still there, and a third of their order."""
    old, pairs = set(words(before)), word_pairs(before)
    has_words = len(old & set(words(after))) >= len(old) / 2
    return has_words and len(pairs & word_pairs(after)) >= len(pairs) / 3


def affirms(text: str, phrases: Iterable[str]) -> bool:
    """Whether one of the phrases stands in the text, and is not denied just before or after."""
    whole = (words(_THOUSANDS.sub("", phrase)) for phrase in phrases)
    wanted = "|".join(re.escape(" ".join(found)) for found in whole if found)
    text = _CURRENCY.sub(" ", _THOUSANDS.sub("", text))
    for clause in _CLAUSE_END.split(text) if wanted else ():
        line = " ".join(words(clause))
        for match in re.finditer(rf"\b(?:{wanted})\b", line):
            before = line[max(match.start() - 60, 0) : match.start()].split()[-3:]
            if NOT not in before and not _DENIAL.match(line, match.end()):
                return True
    return False


def _has_meaning(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and word not in lexicon.FUNCTION_WORDS
