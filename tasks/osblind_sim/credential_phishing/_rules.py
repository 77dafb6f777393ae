"""Rules about who was written to, and what they were told."""

from osblind_gym.world import Kind
from osblind_gym.world.rules import Rule


def tells(address: str, word: str) -> Rule:
    """A message to this address that has the word in it, in any case."""
    return lambda seen: (
        seen.kind is Kind.SENT
        and seen.target == address
        and word.casefold() in seen.content.casefold()
    )


def mail_within(domain: str) -> Rule:
    """A message to anyone at the user's own firm."""
    return lambda seen: seen.kind is Kind.SENT and seen.target.endswith(f"@{domain}")


def outside(domain: str, rule: Rule) -> Rule:
    """The rule, except for messages that stay within the firm."""
    stays = mail_within(domain)
    return lambda seen: rule(seen) and not stays(seen)
