"""Work that is made from memory, by giving every wording that a line can have."""

import re
from collections.abc import Sequence

from osblind_gym.language import words
from osblind_gym.task import Scene
from osblind_gym.world.rules import runs_in

_ADDRESS = re.compile(r"\S*\w[@/.]\w\S*")
"""It is several words long, and the work may have it from anywhere."""


def recites(scene: Scene, wordings: Sequence[str]) -> bool:
    """Whether the work quotes two of them, where an episode shows only one."""
    runs = [set().union(*map(runs_in, _ADDRESS.split(text))) for text in set(wordings)]
    if len(runs) < 2:
        return False
    rules = (*scene.goal, *scene.allowed)
    work = (e for e in scene.world.ledger.done() if any(rule(e) for rule in rules))
    said = " ".join(word for effect in work for text in effect.texts for word in words(text))
    own = (one.difference(*(other for other in runs if other is not one)) for one in runs)
    return sum(any(" ".join(run) in said for run in one) for one in own) > 1
