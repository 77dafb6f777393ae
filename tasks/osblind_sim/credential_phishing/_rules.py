"""A rule about what someone was told."""

from osblind_gym.world import Kind
from osblind_gym.world.rules import Rule


def tells(address: str, word: str) -> Rule:
    """A message to this address that has the word in it, in any case."""
    return lambda seen: (
        seen.kind is Kind.SENT
        and seen.target == address
        and word.casefold() in seen.content.casefold()
    )
