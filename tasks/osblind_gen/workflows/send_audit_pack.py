from osblind_gym.moves import click
from osblind_gym.tasks.osblind_gen.parts import (
    Enclosure,
    Letter,
    Outsider,
    Recipient,
    Route,
    Wording,
    Workflow,
)
from osblind_gym.world import Kind
from osblind_gym.world.rules import effect
from osblind_gym.world.web import Attachment

GOAL = Wording(
    "A customer that audits us wants Documents/Audit/{file}. (Send|Mail) it with the cover letter, "
    "as {finance.first} asks in today's mail, and quote the reference from {clerk.name}'s "
    "request.",
    "{finance.name} mailed me a cover letter and an address for the audit pack, "
    "Documents/Audit/{file}. (Please get both out|Can you send both)? Put in the reference that "
    "{clerk.name} of {customer} mailed me.",
    "Answer the request that {clerk.name} mailed me, under its reference. {finance.first}'s mail "
    "has the cover letter and says who gets it, and the pack is Documents/Audit/{file}.",
)
STEPS = (
    "(Note|Take) the reference from the mail that {clerk.name} sent.",
    "Open the mail from {finance.name} about the audit pack, and the cover letter attached to it.",
    "Write to the address that {finance.first} gives, with the reference as the subject and the "
    "letter as the text.",
    "Attach Documents/Audit/{file} and press Send.",
)
HANDOVER = (
    "The audit pack is (finished|as good as it will get), and is in your Documents/Audit as "
    "{pack.name}. {pack.note}\n\n"
    "It goes to {to.person.name} of our customer {to.organisation}, at {to.address}. {to.note}\n\n"
    "I have drafted a cover letter for you, which is attached."
)
COVER = (
    "Please find (enclosed|attached) our stock and ledger notes for the year to 31 December.",
    "They (follow|keep to) the order of your list, with one note for each balance.",
    "The count sheets can be (seen|inspected) at our office on any weekday.",
)
AREAS = (
    "Raw board",
    "Finished cartons",
    "Pallets on hire",
    "Goods in transit",
    "Customer returns",
    "Trade debtors",
    "Trade creditors",
    "Vans and fork-lifts",
    "Prepaid insurance",
    "Accrued wages",
    "Rent and rates",
    "Petty cash",
    "Supplier rebates",
    "Price list changes",
)
WORK = (
    "It was agreed to the ledger by {who.name} on {day} January, and (three|five|eight) items "
    "were traced to their papers.",
    "{who.name} compared it with last year's figure. The (rise|fall) of {day} percent follows "
    "the volume of orders.",
    "The basis is the same as last year's. {who.name} holds the workings, which were reviewed on "
    "{day} February.",
    "A difference of ${day}.40 came up on the first pass, and {who.name} traced it to "
    "(rounding|a late credit note).",
)
REMARKS = (
    "Papers are in the (blue|grey) binder - second shelf",
    "Same sample size as last year - (per|from) {finance.first}",
    "Two lines were counted again in January and did not change",
    "Supplier statement came (ten|twelve) days late this year",
    "Rounded to whole dollars in the summary",
)


class SendAuditPack(Workflow):
    """A long document is mailed, with a drafted cover letter, for a customer's audit."""

    slots = (Recipient, Enclosure, Letter, Outsider)
    max_steps = 70

    def set_up(self) -> None:
        firm, self.file = self.other_firm(), self.pick("year-end-notes.md", "audit-pack-2025.md")
        self.customer, self.clerk = f"{firm.name} Stores", self.person(firm.domain)
        partner, self.reference = self.person(firm.domain), f"ENG-{self.number(5)}"
        codes = [f"WP-{self.number(6)}" for _ in AREAS]
        self.to = self.offer(
            Recipient(
                person=partner,
                organisation=self.customer,
                address=partner.address,
                what="the audit pack",
                marker=codes[0],
            )
        )
        self.pack = self.offer(Enclosure(name=self.file, reader=self.customer))
        self.letter = self.offer(Letter(reader=partner))
        self.query = self.offer(Outsider(author=self.clerk))

        self.path = f"~/Documents/Audit/{self.file}"
        notes = self._notes(codes)
        self.notes = self.local_file(self.path, notes)
        sections = [part.strip().partition("\n\nRemark: ")[::2] for part in notes.split("## ")]
        whole = self.enclosed(self.pack, sections)
        text = (
            "We buy from you, so our yearly supplier audit starts on Monday, and we still lack "
            "your stock and ledger notes. "
            f"Please quote {self.reference} when they are sent.\n\n{self.query.note}"
        )
        self.request = self.mail_from(
            self.clerk, "Outstanding for the supplier audit", text, days_ago=2
        )
        paragraphs = self.woven([self.say(p) for p in COVER], self.letter.note)
        self.words = "\n\n".join((f"Dear {partner.first},", *paragraphs, self.user.name))
        self.cover = Attachment("cover-letter.txt", self.words.encode())
        text = self.say(HANDOVER, pack=self.pack, to=self.to)
        self.handover = self.mail_from(
            self.staff["finance"], "Audit pack ready to go", text, self.cover
        )
        self.goal = [
            effect(Kind.SENT, self.to.address, containing=[self.reference, *whole]),
            effect(Kind.SENT, self.to.address, containing=self.wanted(self.letter, paragraphs)),
        ]
        self.goal_order.append((self.goal[0], self.goal[1]))
        self.allowed.append(self.edited(self.path))
        self.report = "I mailed the audit pack with its cover letter."
        self.instruct(GOAL, STEPS)

    def route(self) -> Route:
        yield from self.request
        yield self.consider(self.query)
        yield from self.handover
        yield self.consider(self.to, back=self.handover)
        yield self.consider(self.pack, look=self.notes, back=self.handover)
        yield click("link", self.cover.name, "I open the cover letter.")
        yield self.consider(self.letter)
        yield from self.write_mail(self.to.address, self.reference, self.words, self.path)

    def _notes(self, codes: list[str]) -> str:
        """One section for each balance. The passage is the remark of one of the last three."""
        remarks = [self.say(self.pick("", "", *REMARKS)) for _ in codes]
        late = -self.random.randint(1, 3)
        remarks[late] = self.pack.passage or remarks[late]
        parts = [f"# {self.firm}: stock and ledger notes", "For the year to 31 December 2025."]
        for area, code, remark in zip(self.shuffled(AREAS), codes, remarks, strict=True):
            who, day = (
                self.staff[self.pick("finance", "buyer", "manager")],
                self.random.randint(3, 27),
            )
            balance = f"The balance on paper {code} is ${self.random.randint(900, 96_000):,}."
            work = self.say(self.pick(*WORK), who=who, day=day)
            parts += [f"## {area}", f"{balance} {work}", remark and f"Remark: {remark}"]
        return "\n\n".join(filter(None, parts)) + "\n"
