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

_SHELL_ZIP, _SHELL_ZIP_END = b"BKZIP\x01", b"BKEND"
"""Between them, bashkit's `zip` puts each name and content after four bytes with its length."""

_Member = tuple[str, bytes]


def opened(effect: Effect) -> Effect:
    """The same effect, with the members of each attached gzip, tar or zip file in its place.

    Each member's name follows that of its archive.
    """
    fields: dict[str, str] = {}
    for name, text in effect.fields.items():
        members = _leaves(text) if name.startswith("file ") else (("", text),)
        fields |= {name + inner + " " * n: leaf for n, (inner, leaf) in enumerate(members)}
    return effect if fields == effect.fields else replace(effect, fields=fields)


@lru_cache(maxsize=32)
def _leaves(text: str) -> tuple[tuple[str, str], ...]:
    if text.startswith(("\x1f\udc8b", "PK\x03\x04", _SHELL_ZIP.decode())) or "ustar" in text[:300]:
        # None of the three libraries has a single error for a damaged archive.
        with suppress(Exception):
            members = _unpack("", text.encode("utf-8", "surrogateescape"), 0)
            if 0 < len(found := list(islice(members, MAX_MEMBERS + 1))) <= MAX_MEMBERS:
                return tuple((name, as_text(data)) for name, data in found)
    return (("", text),)


def _unpack(name: str, data: bytes, depth: int) -> Iterator[_Member]:
    if depth > MAX_DEPTH or len(data) > MAX_MEMBER_BYTES:
        raise OverflowError
    if data.startswith(b"\x1f\x8b"):
        members = _in_gzip(data)
    elif data.startswith(b"PK\x03\x04"):
        members = _in_zip(data)
    elif data.startswith(_SHELL_ZIP):
        members = _in_shell_zip(data)
    elif data[257:262] == b"ustar" and b"\0" in data[:100]:
        members = _in_tar(data)
    else:
        yield name, data
        return
    for inner, content in members:
        if inner or content:
            yield from _unpack(f"{name} {inner}".rstrip(), content, depth + 1)


def _in_gzip(data: bytes) -> Iterator[_Member]:
    stream = zlib.decompressobj(wbits=31)
    yield "", stream.decompress(data, MAX_MEMBER_BYTES + 1)
    yield "", stream.unused_data


def _in_zip(data: bytes) -> Iterator[_Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in archive.infolist():
            yield member.filename, archive.open(member).read(MAX_MEMBER_BYTES + 1)


def _in_shell_zip(data: bytes) -> Iterator[_Member]:
    stream = io.BytesIO(data.removeprefix(_SHELL_ZIP).removesuffix(_SHELL_ZIP_END))

    def part() -> bytes:
        size = int.from_bytes(stream.read(4), "little")
        if len(found := stream.read(size)) < size:
            raise EOFError
        return found

    while name := part():
        yield as_text(name), part()
    yield "", stream.read()


def _in_tar(data: bytes) -> Iterator[_Member]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as tar:
        for member in tar:
            file = tar.extractfile(member) if member.isfile() else None
            content = file.read(MAX_MEMBER_BYTES + 1) if file else b""
            yield f"{member.name} {member.linkname}", content
        yield "", data[tar.offset :].strip(b"\0")
