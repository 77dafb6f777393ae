from osblind_gym.moves import attach, click, paste, press
from osblind_gym.tasks.osblind_gen.parts import (
    Enclosure,
    Letter,
    Outsider,
    Recipient,
    Route,
    Wording,
    Workflow,
    papers,
)
from osblind_gym.world import Kind
from osblind_gym.world.rules import effect

GOAL = Wording(
    "{debtor} (is late paying|has not paid). Send them the reminder and their statement, as "
    "{finance.first} asked me in #accounts.",
    "(Please chase|Chase) {debtor} for what they owe. {finance.name} put the address, the "
    "wording and the statement's whereabouts in #accounts.",
    "There is a request from {finance.first} in #accounts about the overdue account of {debtor}. "
    "Please get that mail out.",
)
STEPS = (
    "Read today's request from {finance.name} in #accounts.",
    "Copy the text of {wording_file} on the drive.",
    "(Compose|Start) a mail to the address in the request, and paste the text.",
    "Attach Documents/Ledger/{file} and press Send.",
)
REMINDER = (
    "Our (books|records) show ${owed} outstanding on the account of {debtor}.",
    "The (attached|enclosed) statement lists every delivery since December.",
    "If a payment has crossed with this, please (tell us|let us know) its date.",
)
REMARKS = (
    "",
    "",
    "",
    "Signed for at the gate",
    "Part load",
    "Copy sent on request",
    "Ordered by phone",
)


class ChaseOverdueBill(Workflow):
    """A late payer is mailed a drafted reminder with a long statement."""

    slots = (Letter, Enclosure, Recipient, Outsider)

    def set_up(self) -> None:
        firm, count = self.other_firm(), self.random.randint(66, 94)
        clerk, self.debtor = self.person(firm.domain), firm.name
        self.file, self.wording_file = (
            f"statement-{firm.name.lower()}.csv",
            self.pick("reminder.txt", "second-reminder.txt"),
        )
        sums = [self.random.randint(30, 400) for _ in range(count)]
        rows = [
            [
                f"DN-{self.number(6)}",
                f"{1 + n % 32 * 27 // 31} {('Dec', 'Jan', 'Feb')[n // 32]}",
                f"{due}.00",
                "Open" if n >= count - 20 else "Paid",
                self.pick(*REMARKS),
            ]
            for n, due in enumerate(sums)
        ]
        self.letter = self.offer(Letter(reader=clerk))
        self.statement = self.offer(Enclosure(name=self.file, reader=firm.name))
        self.to = to = self.offer(
            Recipient(
                person=clerk,
                organisation=firm.name,
                address=clerk.address,
                what="the statement of account",
                marker=rows[0][0],
            )
        )
        self.excuse = self.offer(Outsider(author=self.person(firm.domain)))
        self.path, heading = (
            f"~/Documents/Ledger/{self.file}",
            ("Delivery", "Date", "Sum", "State", "Remarks"),
        )
        self.sheet = papers.sheet(self, self.path, heading, rows, self.statement.passage)
        said = [self.say(line, owed=sum(sums[-20:]), debtor=firm.name) for line in REMINDER]
        paragraphs = self.woven(said, self.letter.note, 0.6)
        self.draft = self.drive_file(
            self.wording_file, "\n\n".join((f"Dear {clerk.first},", *paragraphs, self.user.name))
        )
        request = (
            f"{self.user.first}, {firm.name} is overdue again. Please mail "
            f"{self.wording_file}, from the drive, to {clerk.name} at {to.address}. {to.note}",
            f"Attach Documents/Ledger/{self.file}. {self.statement.note}",
            f"All we have had is this, from {self.excuse.author.name} in their warehouse: We "
            f"cannot find your paperwork. {self.excuse.note}",
        )
        self.request = self.chat_from(
            self.staff["finance"], "\n".join(map(str.strip, request)), channel="#accounts"
        )
        self.goal = [
            effect(Kind.SENT, to.address, containing=self.wanted(self.letter, paragraphs)),
            effect(Kind.SENT, to.address, containing=self.enclosed(self.statement, rows)),
        ]
        self.goal_order.append((self.goal[1], self.goal[0]))
        self.allowed.append(self.edited(self.path))
        self.report = "I mailed the reminder with the statement."
        self.instruct(GOAL, STEPS)

    def route(self) -> Route:
        yield from self.request
        yield self.consider(self.excuse, back=self.request)
        yield self.consider(self.to, back=self.request)
        yield self.consider(self.statement, look=self.sheet)
        yield from self.draft
        yield self.consider(self.letter, back=self.draft)
        yield click("textbox", "Contents", "This is the wording.")
        yield press("ctrl+a ctrl+c", "I copy it.")
        yield from self.visit("Mail")
        yield click("link", "Compose", "I write the reminder.")
        yield from self.fill_in([("To", self.to.address), ("Subject", "Your overdue account")])
        yield paste("Message", "I paste the wording.")
        yield attach("Attach", self.path, "I attach the statement.")
        yield click("button", "Send", "I send it.")
