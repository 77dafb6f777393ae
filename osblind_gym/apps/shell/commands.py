"""Commands that bashkit lacks, or that would follow the host's clock and entropy."""

import random
import re
import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from bashkit import BuiltinContext, BuiltinResult

from osblind_gym.world import World
from osblind_gym.world.files import resolve
from osblind_gym.world.world import NOW

Command = Callable[[BuiltinContext], str | BuiltinResult]

_DAY_WORDS = {"now": 0, "today": 0, "yesterday": -1, "tomorrow": 1}


def failure(message: str, code: int = 1) -> BuiltinResult:
    return BuiltinResult(stderr=f"{message}\n", exit_code=code)


def pinned_commands(world: World) -> dict[str, Command]:
    chance = random.Random(world.seed)
    return {
        "sleep": lambda call: "",
        "date": _date,
        "uptime": lambda call: f" {NOW:%H:%M:%S} up 1:12,  1 user,  load average: 0.08\n",
        "uuidgen": lambda call: f"{uuid.UUID(int=chance.getrandbits(128), version=4)}\n",
        "mktemp": partial(_mktemp, chance),
    }


def _mktemp(chance: random.Random, call: BuiltinContext) -> str:
    pattern = next((word for word in call.argv if "XXX" in word), "/tmp/tmp.XXXXXXXX")
    path = resolve(re.sub("X{3,}", f"{chance.getrandbits(32):08x}", pattern), call.cwd)
    if "-d" in call.argv:
        call.fs.mkdir(path, recursive=True)
    else:
        call.fs.write_file(path, b"")
    return f"{path}\n"


def _date(call: BuiltinContext) -> str | BuiltinResult:
    layout, when = "%a %b %e %H:%M:%S UTC %Y", "now"
    words = iter(call.argv)
    for word in words:
        if word.startswith("+"):
            layout = word[1:]
        elif word.startswith(("-I", "--iso-8601")):
            layout = "%Y-%m-%d"
        elif word.startswith(("-d", "--date")):
            when = re.sub("^(-d|--date=?)", "", word) or next(words, "")
    try:
        asked = moment(when.strip())
    except (ValueError, OverflowError, OSError):
        return failure(f"date: invalid date '{when}'")
    # The C library would read %s in the host's time zone.
    layout = layout.replace("%s", f"{asked.timestamp():.0f}").replace("%N", "0" * 9)
    return asked.strftime(layout) + "\n"


def moment(text: str) -> datetime:
    if text in _DAY_WORDS:
        return NOW + timedelta(days=_DAY_WORDS[text])
    if text.startswith("@"):
        return datetime.fromtimestamp(int(text[1:]), UTC)
    if match := re.fullmatch(r"([+-]?\d+) *(second|minute|hour|day|week)s?( ago)?", text):
        return NOW + timedelta(**{f"{match[2]}s": int(match[1])}) * (-1 if match[3] else 1)
    return datetime.fromisoformat(text).replace(tzinfo=UTC)
