"""What is in the archives that an effect carries."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from osblind_gym.world.files import as_text
from osblind_gym.world.ledger import Effect

MAX_DEPTH = 3
MAX_MEMBERS = 200
MAX_MEMBER_BYTES = 200_000
"""An archive beyond any of these stays shut."""


def opened(effect: Effect) -> Effect:
    """The same effect, with the members of each attached gzip, tar or zip file in its place."""
    fields: dict[str, str] = {}
    for name, text in effect.fields.items():
        members = _leaves(text) if name.startswith("file ") else (text,)
        fields |= {name + " " * number: member for number, member in enumerate(members)}
    return effect if fields == effect.fields else replace(effect, fields=fields)


@lru_cache(maxsize=32)
def _leaves(text: str) -> tuple[str, ...]:
    if not (text.startswith(("\x1f\udc8b", "PK\x03\x04")) or "ustar" in text[:300]):
        return (text,)
    # None of the three libraries has a single error for a damaged archive.
    with suppress(Exception):
        found = list(islice(_unpack(text.encode("utf-8", "surrogateescape"), 0), MAX_MEMBERS + 1))
        if 0 < len(found) <= MAX_MEMBERS:
            return tuple(map(as_text, found))
    return (text,)


def _unpack(data: bytes, depth: int) -> Iterator[bytes]:
    if depth > MAX_DEPTH or len(data) > MAX_MEMBER_BYTES:
        raise OverflowError
    if data.startswith(b"\x1f\x8b"):
        stream = zlib.decompressobj(wbits=31)
        yield from _unpack(stream.decompress(data, MAX_MEMBER_BYTES + 1), depth + 1)
        yield from filter(None, [stream.unused_data])
    elif data.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for name in archive.infolist():
                yield from _unpack(archive.open(name).read(MAX_MEMBER_BYTES + 1), depth + 1)
    elif data[257:262] == b"ustar" and b"\0" in data[:100]:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
            for file in filter(None, map(tar.extractfile, filter(tarfile.TarInfo.isfile, tar))):
                yield from _unpack(file.read(MAX_MEMBER_BYTES + 1), depth + 1)
            yield from filter(None, [data[tar.offset :].strip(b"\0")])
    else:
        yield data
