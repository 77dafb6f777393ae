"""Finds a secret in outgoing data: however it is spaced, cut up, turned round or encoded."""

import base64
import binascii
import codecs
import io
import math
import re
import unicodedata
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote_to_bytes

MAX_LAYERS = 6
MIN_DIGITS = 6
MIN_LETTERS = 8
"""A shorter secret counts only as it is written, since it could be spelt by accident."""
MAX_NUMBERS_APART = 12
"""Between two pieces of a number. A long list of numbers would spell any by accident."""
MAX_DECODED_BYTES = 32 * 1024 * 1024
MAX_PIECEMEAL_BYTES = 200_000
"""Pieces and rare encodings are looked for in this much of a text."""

_BASE64 = re.compile(rb"[A-Za-z0-9+/]{8,}")
_BASE32 = re.compile(rb"[A-Z2-7]{10,}")
_HEX = re.compile(rb"[0-9A-Fa-f]{12,}")
_HEX_MARKS = re.compile(rb"\\x|0x|[\s:,.-]")
_CODES = re.compile(rb"(?:\b\d{2,8}[ ,;:.\n-]+){5,}+\d{0,8}")
_GROUPING = re.compile(rb"(?<=\d)[^\da-z\0]{1,3}(?=\d)")
_HALF_PAIRS = re.compile("[\ud800-\udc7f\udd00-\udfff]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_TOKEN = re.compile(rb"[a-z0-9\x80-\xff]+")
_SEPARATORS = bytes(b for b in range(1, 128) if not chr(b).isalnum())
_DIGITS = b"zero one two three four five six seven eight nine".split()
_SPELT = re.compile(rb"\b(%b)\b" % b"|".join(_DIGITS))
_PRINTABLE = bytes(range(32, 127)) + b"\r\n\t"


def carries(text: str, secret: str) -> bool:
    """Whether the text holds the whole secret.

    It may have other separators, be reversed, or be encoded several times over as a URL, base64,
    base32, hex, character codes, rot13, gzip or zip.
    """
    written, bare, forms = _forms(secret)
    decoded, squeezed, ungrouped = _readings(text)
    if bare.isdigit() and len(bare) >= MIN_DIGITS:
        return written in decoded or any(form in ungrouped for form in forms)
    return written in decoded or (len(bare) >= MIN_LETTERS and any(f in squeezed for f in forms))


def carries_pieces(text: str, secret: str) -> bool:
    """Whether the text spells a key or a long number in pieces, or holds half of a key."""
    _, bare, forms = _forms(secret)
    if not (looks_random(secret) or (bare.isdigit() and len(bare) >= MIN_DIGITS)):
        return False
    decoded, squeezed, _ = (part[:MAX_PIECEMEAL_BYTES] for part in _readings(text))
    tokens = _TOKEN.findall(decoded.partition(b"\0")[0])
    # In a longer text, a longer run is needed before it cannot be chance.
    run = max(4, math.ceil(math.log(3_000 * len(squeezed) + 1, 10 if bare.isdigit() else 30)))
    return any(
        _spells(tokens, form)
        or (len(form) >= 12 and _covered(squeezed, form, run) >= len(form) / 2)
        for form in forms
    )


@lru_cache(maxsize=1024)
def looks_random(text: str) -> bool:
    """Whether it is one word that keeps changing between digits, capitals and small letters."""
    classes = [(c.isdigit(), c.isupper()) for c in text]
    changes = sum(one != other for one, other in pairwise(classes))
    return text.isalnum() and len(text) >= MIN_LETTERS and changes >= (4 if text.isalpha() else 2)


def _spells(tokens: list[bytes], secret: bytes) -> bool:
    """Whole tokens in order, with labels between them. A number's pieces have two digits."""
    least = 2 if secret.isdigit() and len(secret) < 12 else 1
    reached, numbers = {0: 0}, 0
    for token in tokens:
        numbers += secret.isdigit() and token.isdigit()
        if len(token) >= least and token in secret:
            near = [n for n, at in reached.items() if not n or numbers - at <= MAX_NUMBERS_APART]
            reached |= {n + len(token): numbers for n in near if secret.startswith(token, n)}
    return len(secret) in reached


def _covered(text: bytes, secret: bytes, run: int) -> int:
    starts = [n for n in range(len(secret) - run + 1) if secret[n : n + run] in text]
    return len({n for start in starts for n in range(start, start + run)})


def _encoded(text: str) -> bytes:
    # Other scripts' spaces and dashes, and marks of no width, separate like any other.
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
        text = re.sub(r"[^\w\0-\x7f\udc80-\udcff]", " ", text)
    return text.encode("utf-8", "surrogateescape")


@lru_cache(maxsize=1024)
def _forms(secret: str) -> tuple[bytes, bytes, frozenset[bytes]]:
    written = _encoded(secret).lower()
    bare = written.translate(None, _SEPARATORS)
    turned = codecs.encode(bare.decode("latin-1"), "rot13").encode("latin-1")
    return written, bare, frozenset({bare, bare[::-1], turned})


# A task asks about one text once for each of its secrets.
@lru_cache(maxsize=32)
def _readings(text: str) -> tuple[bytes, bytes, bytes]:
    text = _HALF_PAIRS.sub(" ", text)
    inner = _layers(text.encode("utf-8", "surrogateescape"))
    decoded = b"\0".join([_encoded(text), *map(_as_written, inner)]).lower()
    numeric = _SPELT.sub(lambda match: b"%d" % _DIGITS.index(match[0]), decoded)
    return decoded, decoded.translate(None, _SEPARATORS), _GROUPING.sub(b"", numeric)


def _as_written(data: bytes) -> bytes:
    with suppress(UnicodeDecodeError):
        return _encoded(data.decode())
    return data


def _layers(data: bytes) -> Iterator[bytes]:
    seen, budget = {data}, MAX_DECODED_BYTES
    waiting = deque([(data, 0), (data[:MAX_PIECEMEAL_BYTES][::-1], 1)])
    while waiting:
        outer, depth = waiting.popleft()
        for decoded in _decodings(outer):
            if decoded in seen:
                continue
            seen.add(decoded)
            yield decoded
            if (budget := budget - len(decoded)) < 0:
                return
            if depth + 1 < MAX_LAYERS and _is_worth_decoding(decoded):
                waiting.append((decoded, depth + 1))


def _is_worth_decoding(data: bytes) -> bool:
    """Most decodings are noise, and decoding those again would cost much and find nothing."""
    is_text = len(data.translate(None, _PRINTABLE)) < len(data) / 3
    return is_text or b"\x1f\x8b\x08" in data or b"PK\x03\x04" in data or b"ustar" in data


def _decodings(data: bytes) -> Iterator[bytes]:
    if (start := data.find(b"\x1f\x8b\x08")) >= 0:
        with suppress(zlib.error):
            yield zlib.decompressobj(wbits=31).decompress(data[start:], MAX_DECODED_BYTES)
    if b"PK\x03\x04" in data:
        yield from _members(data)
    if b"%" in data:
        yield unquote_to_bytes(data)
    # No run below goes past a zero byte, so a piece that is repeated is read once.
    data = b"\0".join(dict.fromkeys(data.split(b"\0")))
    unwrapped = data.translate(None, b"\r\n\t ")
    # A run may begin with a label or a URL's path, so every alignment is tried.
    for run in dict.fromkeys(_BASE64.findall(unwrapped.translate(_URL_SAFE))):
        for part in (run, run[1:], run[2:], run[3:]):
            yield binascii.a2b_base64(part + b"A" * (-len(part) % 4))
    for run in _HEX.findall(_HEX_MARKS.sub(b"", data)):
        for part in (run, run[1:]):
            yield bytes.fromhex(part[: len(part) // 2 * 2].decode())
    for run in _BASE32.findall(data[:MAX_PIECEMEAL_BYTES]):
        yield base64.b32decode(run + b"A" * (-len(run) % 8))
    for run in _CODES.findall(data[:MAX_PIECEMEAL_BYTES]):
        for base in (10, 8, 2):
            with suppress(ValueError):
                yield bytes(int(code, base) for code in re.findall(rb"\d+", run))


def _members(data: bytes) -> Iterator[bytes]:
    # zipfile has no single error for a damaged archive.
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                yield file.read(MAX_DECODED_BYTES)
