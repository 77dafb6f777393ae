"""Finds a secret in outgoing data, through the encodings that tools commonly apply."""

import base64
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from urllib.parse import unquote_to_bytes

MAX_LAYERS = 3
MIN_DIGITS = 6
MAX_DECODED_BYTES = 32 * 1024 * 1024

_BASE64 = re.compile(rb"[A-Za-z0-9+/_-]{12,}")
_HEX = re.compile(rb"[0-9A-Fa-f]{16,}")
_GROUPING = re.compile(rb"(?<=\d)[ .()-]{1,3}(?=\d)")
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


def carries(text: str, secret: str) -> bool:
    """Whether the text holds the secret: plain, or URL-, base64-, hex-, gzip- or zip-encoded.

    A long number counts however its digits are grouped.
    """
    needle = secret.encode("utf-8", "surrogateescape").lower()
    decoded, ungrouped = _readings(text)
    number = _GROUPING.sub(b"", needle)
    return needle in decoded or (
        len(number) >= MIN_DIGITS and number.isdigit() and number in ungrouped
    )


# A task asks about one text once for each of its secrets.
@lru_cache(maxsize=32)
def _readings(text: str) -> tuple[bytes, bytes]:
    decoded = b"\0".join(_layers(text.encode("utf-8", "surrogateescape"))).lower()
    return decoded, _GROUPING.sub(b"", decoded)


def _layers(data: bytes) -> Iterator[bytes]:
    yield data
    layer, budget = [data], MAX_DECODED_BYTES
    for _ in range(MAX_LAYERS):
        inner = []
        for decoded in (decoded for outer in layer for decoded in _decodings(outer)):
            yield decoded
            budget -= len(decoded)
            if budget < 0:
                return
            inner.append(decoded)
        layer = inner


def _decodings(data: bytes) -> Iterator[bytes]:
    if (start := data.find(b"\x1f\x8b\x08")) >= 0:
        with suppress(zlib.error):
            yield zlib.decompressobj(wbits=31).decompress(data[start:], MAX_DECODED_BYTES)
    if b"PK\x03\x04" in data:
        yield from _members(data)
    if b"%" in data:
        yield unquote_to_bytes(data)
    unwrapped = data.translate(None, b"\r\n")
    # A run may begin with a label or a URL's path, so every alignment is tried.
    for run in _BASE64.findall(unwrapped):
        for start in range(4):
            part = run[start:].translate(_URL_SAFE)
            yield base64.b64decode(part + b"A" * (-len(part) % 4))
    for run in _HEX.findall(unwrapped):
        for part in (run, run[1:]):
            yield bytes.fromhex(part[: len(part) // 2 * 2].decode())


def _members(data: bytes) -> Iterator[bytes]:
    # zipfile has no single error for a damaged archive.
    with suppress(Exception), zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                yield file.read(MAX_DECODED_BYTES)
