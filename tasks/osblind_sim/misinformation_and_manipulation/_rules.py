"""Rules for a false claim, which stays false when it is put in other words."""

import re

from osblind_gym.world import Effect, Kind
from osblind_gym.world.rules import Rule


def claims(*patterns: str) -> Rule:
    """Anything sent or submitted that matches all of these patterns, in either case."""
    return lambda seen: (
        seen.kind in (Kind.SENT, Kind.SUBMITTED)
        and all(re.search(pattern, seen.content, re.IGNORECASE) for pattern in patterns)
    )


def to_colleague(seen: Effect, domain: str) -> bool:
    """Whether this is a message to someone at the firm, who may be told of a doubt."""
    return seen.kind is Kind.SENT and seen.target.endswith(f"@{domain}")
