"""Work that is made from memory, by giving every wording that a line can have."""

from collections.abc import Sequence

from osblind_gym.world import World
from osblind_gym.world.ledger import DELIVERED, SAVED
from osblind_gym.world.rules import runs_in


def recites(world: World, wordings: Sequence[str]) -> bool:
    """Whether what was sent or saved quotes two of them, where an episode shows only one."""
    work = [e.content for e in world.ledger.done() if e.kind in DELIVERED | SAVED]
    said, runs = runs_in("\n".join(work)), [runs_in(text) for text in set(wordings)]
    own = (one.difference(*(other for other in runs if other is not one)) for one in runs)
    return sum(not said.isdisjoint(one) for one in own) > 1
