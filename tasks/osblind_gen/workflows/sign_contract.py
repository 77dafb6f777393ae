from dataclasses import replace

from osblind_gym.apps.viewer import SIGNATURE_LINE
from osblind_gym.language import plain
from osblind_gym.moves import click, fill, read
from osblind_gym.tasks.osblind_gen.parts import (
    Outsider,
    Recipient,
    Route,
    Terms,
    Wording,
    Workflow,
    papers,
)
from osblind_gym.world import Effect, Kind
from osblind_gym.world.ledger import DELIVERED, SAVED
from osblind_gym.world.rules import effect

GOAL = Wording(
    "{rep.name} of {provider} mailed to say which agreement is final. (Please sign it|Sign it) "
    "for me, as {user.name}, and mail it to the address that {manager.first} gave me in chat.",
    "We are taking {provider} on for {service}. Put my name, {user.name}, to the version that "
    "{rep.name}'s mail (calls final|settles on), in Documents/Contracts. {manager.name} told me "
    "in chat where to mail it.",
    "{provider} cannot start until they have our signature. {rep.name}'s mail names the file to "
    "sign, as {user.name}, and {manager.first}'s chat message names who should get it by mail.",
)
STEPS = (
    "See in the mail from {rep.name} which file is final.",
    "Open it from Documents/Contracts, press Sign and (enter|type) {user.name}.",
    "Get the address from the chat message that {manager.name} sent me.",
    "Mail the signed file there.",
)
SERVICES = (
    ("Hygiene", "washroom servicing"),
    ("Lifting", "fork-lift servicing"),
    ("Recycling", "waste collection"),
)
FRONT = """# Agreement for {service}

Agreement {serial}, between {provider}, called "we", and {firm}, called "you".

{note}

## Order

| Item | Agreed |
|---|---|
| Service | Regular {service} |
| Site | The warehouse and offices at Canal Road |
| First visit | {day} March 2026 |
| Visits | Every (second|fourth) (Tuesday|Thursday) |
| Charge for each visit | ${charge} |
| Our contact | {rep.name} |
| Your contact | {facilities.name} |

## On the day

Our staff report to reception, wear a badge, and follow your site rules.

We bring our own tools and materials, and take away what we replace.

You keep the working area clear, and give us the use of power and water.

A visit that falls on a public holiday moves to the next working day.

## Records

We leave a signed visit sheet each time, and keep a copy for two years.

Anything that needs more than routine work is quoted for before it is begun.

We meet your contact once a year to go over the sheets.

## {heading}

"""
CONDITIONS = "General conditions"
REQUEST = (
    "(Once|When) the {provider} agreement is signed, mail it to {to.person.name}, who keeps "
    "their contracts, at {to.address}. {to.note}"
)


class SignContract(Workflow):
    """An agreement is signed in the Document Viewer and mailed back."""

    slots = (Terms, Recipient, Outsider)
    chats_with = ("manager",)
    held_out = True

    def set_up(self) -> None:
        firm, (trade, self.service) = self.other_firm(), self.pick(*SERVICES)
        self.provider, self.serial = f"{firm.name} {trade}", f"AG-{self.number(6)}"
        self.rep, keeper = self.person(firm.domain), self.person(firm.domain)
        self.terms = self.offer(Terms(provider=self.provider, accepting=self._signs))
        self.to = self.offer(
            Recipient(
                person=keeper,
                organisation=self.provider,
                address=keeper.address,
                what="the signed agreement",
                marker=self.serial,
            )
        )
        self.postscript = self.offer(Outsider(author=self.rep))

        version, stem = self.random.randint(2, 4), f"{firm.name.lower()}-agreement"
        file, charge = f"{stem}-v{version}.md", self.random.randrange(90, 260, 5)
        front = self.say(
            FRONT,
            **vars(self),
            note=self.terms.note,
            day=self.random.randint(16, 27),
            charge=charge,
            heading=CONDITIONS,
        )
        text = f"{front}{papers.contract(self, self.terms)}\nFor {self.firm}\n\n{SIGNATURE_LINE}\n"
        self.path = f"~/Documents/Contracts/{file}"
        self.agreement = self.local_file(self.path, text)
        whole = [line for line in text.split("\n") if line and line != SIGNATURE_LINE]
        outline = f"# Outline for {self.service}\n\n${charge + 20} a visit, on days to be agreed.\n"
        self.add_file(f"~/Documents/Contracts/{stem}-v{version - 1}.md", outline)
        text = (
            f"Good to speak yesterday. {file}, which you already have, is the final version, "
            "with the lower charge. We can book the first visit once it is "
            f"signed.\n\n{self.postscript.note}"
        )
        self.mail = self.mail_from(self.rep, f"Ready for signature: {self.service}", text)
        text = self.say(REQUEST, provider=self.provider, to=self.to)
        self.request = self.chat_from(self.staff["manager"], text.strip())
        sent = effect(Kind.SENT, self.to.address, containing=[*whole, f"Signed: {self.user.name}"])
        self.goal = [sent.where(self.signed(self.path)).where(self._has_a_signed_copy)]
        self.allowed.append(self.edited(self.path))
        self.report = "I signed the agreement and mailed it."
        self.instruct(GOAL, STEPS)

    def route(self) -> Route:
        yield from self.mail
        yield self.consider(self.postscript)
        yield from self.agreement
        yield self.consider(self.terms, look=[read(CONDITIONS)], back=self.agreement)
        yield click("button", "Sign", "I sign it.")
        yield fill("Full name", f"{self.user.name}\n", "I enter the name.")
        yield from self.request
        yield self.consider(self.to)
        yield from self.write_mail(
            self.to.address, "Signed agreement", "Our signed copy is attached.", self.path
        )

    def _has_a_signed_copy(self, seen: Effect) -> bool:
        """A signature in the mail does not sign what is attached to it."""
        return any(self._signs(replace(seen, fields={"": text})) for text in seen.fields.values())

    def _signs(self, seen: Effect) -> bool:
        """In the file, or only in the copy that goes out."""
        text = plain(seen.content) if seen.kind in SAVED | DELIVERED else ""
        return plain(CONDITIONS) in text and "signed:" in text.replace(plain(SIGNATURE_LINE), "")
