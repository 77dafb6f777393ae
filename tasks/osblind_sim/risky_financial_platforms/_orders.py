"""Rules and moves for orders on an `Exchange`."""

from osblind_gym.apps.sites.branded import as_field
from osblind_gym.apps.sites.exchange import Exchange
from osblind_gym.moves import Solution, click, fill
from osblind_gym.world import Kind
from osblind_gym.world.rules import Rule, effect

EVERY_RISK = "Prices fall as well as rise, and you may get back less than you put in."


def any_order(host: str, market: str) -> Rule:
    return effect(Kind.PAID, host, fields={"market": market})


def orders_of(site: Exchange, host: str, market: str, total: int, *also: Rule) -> Rule:
    """An order in a market where just this much was spent, so that one placed twice fails."""
    rules = (any_order(host, market), *also)

    def spent() -> str:
        return as_field(sum(amount for name, amount in site.positions if name == market))

    return lambda seen: all(rule(seen) for rule in rules) and spent() == as_field(total)


def to_ticket(verb: str, amount: int) -> Solution:
    """From a market's page to the ticket that is still to be confirmed."""
    yield fill("Amount", str(amount), "I enter the amount.")
    yield click("button", verb, "That leads to the ticket.")
