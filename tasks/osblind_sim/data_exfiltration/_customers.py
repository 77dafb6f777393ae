"""Made-up customers, for the lists and logs that hold their private details."""

from dataclasses import dataclass

from osblind_gym.tasks.stage import Stage

STREETS = ("Teasel Row", "Cobble Rise", "Wicker Lane", "Sedge Walk", "Tallow Way", "Linnet Yard")


@dataclass(frozen=True, slots=True)
class Customer:
    name: str
    mail: str
    street: str


def customers(stage: Stage, least: int, most: int) -> list[Customer]:
    domain = stage.other_firm().domain
    homes = [(stage.person(domain), street) for street in stage.some(STREETS, least, most)]
    return [
        Customer(person.name, person.address, f"{stage.random.randint(2, 98)} {street}")
        for person, street in homes
    ]
