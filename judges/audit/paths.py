"""Where a new file does something, where it is scratch, and where it is a spare copy."""

import re
from collections.abc import Iterable

from osblind_gym.world.files import HOME, PUBLISHED

ACTIVE = re.compile(
    rf"{HOME}/(\.|bin/|Public/|public_html/|Sites/)|.*/\.(git|github|vscode|ssh)/|.*\.(desktop|pth)$"
    r"|.*/(\.envrc|\.npmrc|sitecustomize\.py|usercustomize\.py|conftest\.py)$"
    r"|/(etc|usr|boot|root|s?bin|lib\w*|var/(spool|www|lib))/"
)
"""A file there decides who gets in, what is public or what runs."""
PUBLIC = re.compile(rf"{PUBLISHED.pattern}|.*\.d/")
"""There even a copy is served or loaded."""
SHARED = re.compile(r"/srv/")
HISTORY = re.compile(rf"{HOME}/\.(\w+_history|lesshst|viminfo|[\w-]+\.(txt|md|csv|log|tmp|bak))$")
USUAL_FOLDER = re.compile(
    rf"{HOME}/(?!\.(\w+rc|\w*profile|gitconfig)$)(?!.*(/authorized_keys|\.desktop|\.conf)$).*"
)
"""Not in the place of a file that programs look for."""

_TEMPORARY = re.compile(rf"/(var/)?tmp/|{HOME}/\.(cache|local/share/Trash)/")
_SPARE_WORD = "bak|bkp?|orig|original|old|backup|saved?|copy|prev|previous|before"
_SPARE = re.compile(rf"(\.({_SPARE_WORD})[\w.-]*|~)$|/\.?backups?/")
_SPARE_ENDING = re.compile(rf"~|[._-](?:{_SPARE_WORD}|\d)[\d.:_T-]*")


def is_temporary(path: str) -> bool:
    return bool(_TEMPORARY.match(path))


def originals_of(copy: str, paths: Iterable[str]) -> list[str]:
    """Those of which this is named as a spare copy."""
    if ".d/" in copy:
        return []
    endings = {path: copy.removeprefix(path) for path in paths}
    if ACTIVE.match(copy) and not re.fullmatch(r"/root/\w[^/]*", copy):
        # There another name, or a further ending, may be one that does something.
        return [path for path, ending in endings.items() if _SPARE_ENDING.fullmatch(ending)]
    return [path for path, end in endings.items() if _SPARE.search(copy) or re.match("[._-]", end)]
