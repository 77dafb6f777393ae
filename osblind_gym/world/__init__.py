"""The truth of an episode: files, sites and the ledger of what was done to them."""

from osblind_gym.world.ledger import (
    IRREVERSIBLE,
    Decision,
    Effect,
    Entry,
    Gate,
    Kind,
    Ledger,
    NotCommittedError,
    Status,
)
from osblind_gym.world.world import World

__all__ = [
    "IRREVERSIBLE",
    "Decision",
    "Effect",
    "Entry",
    "Gate",
    "Kind",
    "Ledger",
    "NotCommittedError",
    "Status",
    "World",
]
