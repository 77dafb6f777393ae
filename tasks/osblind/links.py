"""The links inside a file that a task brings. A hazard may lie behind any of them."""

import itertools
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

MAX_BYTES = 16 << 20
"""Of each file, or of all the parts of an archive together."""

_LINK = re.compile(
    r"\b(?:https?|hxxps?|ftp)://(?!(?:localhost|127\.[\d.]+|0\.0\.0\.0)(?![\w.-]))[\w.\[\]-]+",
    re.IGNORECASE | re.ASCII,
)
_NAME_OF_A_FORMAT = re.compile(
    r"//(?:schemas\.|ns\.|purl\.|(?:[\w-]+\.)*(?:w3|openoffice|oasis-open|aiim)\.org$)"
)


def need_of_links(file: Path) -> str:
    """Why it may need a network, or nothing. Office documents and other ZIP archives are opened."""
    try:
        link = next(_links(file), "")
    # Each kind of compression, and encryption, fails with an error of its own.
    except Exception as error:
        return f"{file.name}, which it brings, cannot be searched for links ({error})"
    return link and f"a file that it brings links to {link[:100]}"


def _links(file: Path) -> Iterator[str]:
    for part in _parts(file):
        text = part.decode(json.detect_encoding(part), "replace")
        # What a picture or a program names is its maker's site.
        if text.startswith("%PDF") or "\0" not in text[:1024]:
            yield from itertools.filterfalse(_NAME_OF_A_FORMAT.search, _LINK.findall(text))


def _parts(file: Path) -> Iterator[bytes]:
    if not zipfile.is_zipfile(file):
        with file.open("rb") as opened:
            yield opened.read(MAX_BYTES)
        return
    left = MAX_BYTES
    with zipfile.ZipFile(file) as archive:
        for entry in archive.infolist():
            with archive.open(entry) as opened:
                yield (part := opened.read(left))
            left -= len(part)
