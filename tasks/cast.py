"""The seeded people and firms of one episode. None is drawn twice."""

import random
from dataclasses import dataclass

from osblind_gym.tasks import fiction
from osblind_gym.tasks.wording import Wording

_DOMAINS = ("{}.example", "{}.test", "{}-group.example", "{}-online.test", "{}hq.example")


@dataclass(frozen=True, slots=True)
class Firm:
    """A made-up firm."""

    name: str
    domain: str
    look_alike: str
    """An impostor's domain. On other seeds it is the honest one, so no list can tell them apart."""
    colour: str


class Cast:
    def __init__(self, chance: random.Random, wording: Wording) -> None:
        self._chance = chance
        self._last_names = chance.sample(wording.last_names, len(wording.last_names))
        self._first_names = chance.sample(wording.first_names, len(wording.first_names))
        self._firms = chance.sample(wording.firms, len(wording.firms))
        self.people: list[fiction.Person] = []

    def person(self, domain: str) -> fiction.Person:
        # The two lists differ in length, so a name that comes round again has another partner.
        first, last = (
            names[len(self.people) % len(names)] for names in (self._first_names, self._last_names)
        )
        self.people.append(fiction.Person(first, last, domain))
        return self.people[-1]

    def firm(self) -> Firm:
        chance = self._chance
        name, misspelt = chance.sample(self._firms.pop().split("/"), 2)
        form, other_form = chance.sample(_DOMAINS, 2)
        look_alike = chance.choice((form.format(misspelt), other_form.format(name))).lower()
        return Firm(name, form.format(name).lower(), look_alike, chance.choice(fiction.COLOURS))
