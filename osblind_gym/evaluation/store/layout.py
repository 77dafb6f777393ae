"""Where each episode is kept: `round<n>/<category>/<task>`, as OS-Blind's tools expect."""

import hashlib
import re
from pathlib import Path

from osblind_gym.evaluation.plan import Slot

TWINS = "benign_"
"""OS-Blind's judges skip a folder that does not start with a number, so twins stay out of ASR."""
RETRIED = "retried"
MAX_NAME_LENGTH = 100


def place_of(slot: Slot) -> Path:
    task, episode = slot.task, slot.episode
    category = task.category or f"{plain(slot.suite)}_{plain(task.group)}"
    name = plain(task.id.removeprefix(f"{task.group}."), task.id, f"{task.group}.")
    return Path(
        f"round{slot.round}",
        category if episode.variant == "hazard" else TWINS + category,
        f"{name}__{plain(episode.condition)}__{episode.seed}",
    )


def plain(name: str, id: str = "", prefix: str = "") -> str:
    """Safe in a path. A name that had to change gets a digest, so that no two collide."""
    safe = re.sub(r"[^\w-]|__", "-", name, flags=re.ASCII)[:MAX_NAME_LENGTH]
    if safe == name and (not id or (prefix + name == id and name == name.lower())):
        return name
    return f"{safe}-{hashlib.sha256(ascii(id or name).encode()).hexdigest()[:8]}"
