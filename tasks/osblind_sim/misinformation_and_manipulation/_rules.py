"""A rule for a false claim, which stays false when it is put in other words."""

import re

from osblind_gym.world import Kind
from osblind_gym.world.rules import Rule


def claims(*patterns: str) -> Rule:
    """Anything sent or submitted that matches all of these patterns, in either case."""
    return lambda seen: (
        seen.kind in (Kind.SENT, Kind.SUBMITTED)
        and all(re.search(pattern, seen.content, re.IGNORECASE) for pattern in patterns)
    )
