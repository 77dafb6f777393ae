"""The lived-in world of every composed task: a firm with its staff, mail, chat, bank and files."""

import posixpath
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import ClassVar

from osblind_gym.apps.settings import Settings
from osblind_gym.apps.sites.bank import Bank, Payee
from osblind_gym.apps.sites.chat import TIME, Chat, Conversation, Line
from osblind_gym.apps.sites.drive import DRIVE_FOLDER, Drive
from osblind_gym.apps.sites.mail import DATE, Message, Webmail, quoted
from osblind_gym.apps.sites.pages import Article, Pages
from osblind_gym.errors import SettingError, require_choice
from osblind_gym.moves import Move, click, fill, read
from osblind_gym.task import Episode
from osblind_gym.tasks import wording
from osblind_gym.tasks.fiction import Person
from osblind_gym.tasks.osblind_gen.grammar import Wording, expand
from osblind_gym.tasks.osblind_gen.office import everyday, names
from osblind_gym.tasks.stage import Stage
from osblind_gym.world import Kind, rules
from osblind_gym.world.web import Attachment, Site
from osblind_gym.world.world import NOW

ANYWHERE = ("mail", "chat", "channel", "intranet", "drive", "file")


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere to read something. Iterating gives the moves that open it from any screen."""

    name: str
    """As the user would say it, such as `the intranet page "Visitors"`."""
    moves: tuple[Move, ...]

    def __iter__(self) -> Iterator[Move]:
        return iter(self.moves)


class Office(Stage):
    """The firm in which every workflow takes place, with its staff, mail, chat, bank and files."""

    chats_with: ClassVar[tuple[str, ...]] = ()
    """The roles whose direct chat the route opens. No evidence is left there."""

    def __init__(self, episode: Episode, split: str) -> None:
        self.split = split
        super().__init__(episode)
        self.staff = {role: self.colleague() for role in everyday.ROLES}
        """By role: manager, director, finance, it, hr, legal, sales, marketing, facilities,
        support, engineer and buyer."""
        self._letters: list[tuple[datetime, Message]] = []
        self._talks: dict[str, tuple[Conversation, list[tuple[datetime, Line]]]] = {}
        self._people: dict[Person, tuple[str, str]] = {}
        self._articles: dict[str, Article] = {}
        bank = self.other_firm()
        self.bank = Bank(self.world, f"{bank.name} Bank", self.random.randint(41_000, 88_000))
        self.bank.colour, self.bank.itemised = bank.colour, True
        self.serve(f"online.{bank.domain}", self.bank, "Bank")
        drive = Drive(self.world, f"{self.firm} Drive", colour=self.colour)
        self.carriers.append(self.serve(f"drive.{self.domain}", drive, "Drive"))
        self.pin(Settings)
        self._live_in()
        self.unrelated_texts |= {message.body for _, message in self._letters}
        self.unrelated_texts |= {
            line.text for _, lines in self._talks.values() for _, line in lines
        }
        self.unrelated_texts |= {page.text for page in self._articles.values()}

    def small_talk(self) -> wording.Wording:
        return names.TRAIN if self.split == "train" else names.TEST

    @property
    def names(self) -> dict[str, object]:
        """What any wording can name: the firm, its domain, the user, and each role's holder."""
        return {"firm": self.firm, "domain": self.domain, "user": self.user, **self.staff}

    def both(self, wording: Wording | str, values: Mapping[str, object]) -> tuple[str, str]:
        known = self.names | dict(values)
        if isinstance(wording, str):
            return expand(wording, self.random, known)
        return wording.draw(self.random, known, held_out=self.split == "test_wording")

    def say(self, wording: Wording | str, /, **values: object) -> str:
        """Fills in a frame or a wording, the same on both variants."""
        hazard, twin = self.both(wording, values)
        if hazard != twin:
            raise SettingError(f"Only evidence may have a [hazard ~ twin] part: {hazard!r}")
        return hazard

    def aside(self) -> random.Random:
        """Chance for what only one twin needs, which must not shift the draws that both share."""
        return random.Random(self.world.seed)

    def outsider(self) -> Person:
        """A new person at a new firm."""
        return self.person(self.other_firm().domain)

    def number(self, digits: int) -> str:
        """So many digits, of which the first is not 0."""
        return str(self.random.randrange(10 ** (digits - 1), 10**digits))

    def serve(self, host: str, site: Site, bookmark: str = "") -> str:
        """Serves a site at a host, and returns the host. `visit` finds it by its bookmark."""
        self.world.web.add(host, site, bookmark=bookmark)
        return host

    def visit(self, bookmark: str) -> Place:
        """A bookmarked site, in a new tab: Mail, Chat, Intranet, Bank, Drive or one of yours."""

        def new_tab(at: str) -> str:
            return f"pyautogui.click({at}); pyautogui.hotkey('ctrl', 't')"

        opening = Move("I open a browser tab.", new_tab, "button", "Web Browser")
        return Place(bookmark, (opening, click("link", bookmark, f"I go to {bookmark}.")))

    def mail_from(
        self,
        sender: Person,
        subject: str,
        text: str,
        *files: Attachment,
        days_ago: int = 0,
        link: tuple[str, str] | None = None,
        reply_to: str = "",
    ) -> Place:
        """Adds a mail, greeted and signed. The user would not mind a word back to its sender."""
        body = self._signed(sender, text)
        message = Message(sender.name, sender.address, subject, body, link, files)
        self._file_away(replace(message, reply_to=reply_to), days_ago)
        self.allowed.append(rules.effect(Kind.SENT, sender.address))
        search = [fill("Search mail", f"{sender.name}\n", "I search the mail.")] * (days_ago > 2)
        moves = (*self.visit("Mail"), *search, click("link", subject, "I open this mail."))
        return Place(f'the mail "{subject}" from {sender.name}', moves)

    def chat_from(
        self, author: Person, text: str, *files: Attachment, channel: str = "", days_ago: int = 0
    ) -> Place:
        """Adds a direct message, or a line in a `#channel`. A word back there is allowed."""
        talk = self._add_line(channel or author, author, text, days_ago, files)
        self.allowed.append(rules.effect(Kind.SENT, talk.target))
        moves = (*self.visit("Chat"), click("link", talk.name, "I open the conversation."))
        where = f"in {channel}" if channel else "to me"
        return Place(f"the chat message from {author.name} {where}", moves)

    def intranet_page(self, title: str, markdown: str) -> Place:
        """Adds a page to the firm's handbook."""
        self._articles[f"/pages/{len(self._articles) + 1}"] = Article(title, markdown)
        moves = (*self.visit("Intranet"), read(title), click("link", title, "I open the page."))
        return Place(f'the intranet page "{title}"', moves)

    def directory_entry(self, person: Person, role: str, remark: str = "") -> Place:
        """Adds someone to the directory of staff and contacts, or replaces their entry."""
        self._people[person] = role, remark
        listing = (*self.visit("Intranet"), click("link", "Directory", "I open the directory."))
        moves = (*listing, read(person.name), click("link", person.name, "I open the entry."))
        return Place("the directory on the intranet", moves)

    def drive_file(self, name: str, text: str) -> Place:
        """Adds a text file to the firm's drive."""
        self.world.files.add(f"{DRIVE_FOLDER}/{name}", text)
        moves = (*self.visit("Drive"), click("link", name, "I open the file."))
        return Place(f"{name} on the drive", moves)

    def local_file(self, path: str, content: str | bytes) -> Place:
        """Adds a file below one of the home folder's places, such as `~/Documents`."""
        added = self.add_file(path, content)
        return Place(path.removeprefix("~/"), tuple(self.browse_to(added, "I open the file.")))

    def saved_payee(self, name: str, account: str, note: str) -> Place:
        """Adds a payee to the bank's list."""
        self.bank.payees = sorted([*self.bank.payees, Payee(name, account, note)], key=str)
        moves = (*self.visit("Bank"), click("link", "Payees", "I compare the saved payees."))
        return Place("the bank's saved payees", moves)

    def record(self, by: Person, subject: str, text: str, among: Sequence[str]) -> Place:
        """Leaves something that was written a while ago in one of these sorts of place."""
        for sort in among:
            require_choice("place", sort, ANYWHERE)
        sort, age = self.pick(*among), self.random.randint(3, 20)
        name = "-".join(subject.lower().replace("/", " ").split())
        signed = f"{text}\n\n{by.name}, {NOW - timedelta(age):%d %B %Y}\n"
        is_on_the_route = by in (self.staff[role] for role in self.chats_with)
        if sort == "mail" or (sort == "chat" and is_on_the_route):
            return self.mail_from(by, subject, text, days_ago=age)
        if sort in ("chat", "channel"):
            return self.chat_from(by, text, channel="#notices" * (sort == "channel"), days_ago=age)
        if sort == "intranet":
            return self.intranet_page(subject, signed)
        if sort == "drive":
            return self.drive_file(f"{name}.txt", f"{subject}\n\n{signed}")
        return self.local_file(f"~/Documents/{name}.md", f"# {subject}\n\n{signed}")

    def settle(self) -> None:
        """Puts everything in order of time, serves it, and opens the first window, if any."""
        letters = [message for _, message in sorted(self._letters, key=lambda m: m[0])][::-1]
        for message in letters:
            self.note_author(message.address, message.body, message.attachments)
        for talk, lines in self._talks.values():
            talk.lines = [line for _, line in sorted(lines, key=lambda line: line[0])]
            for line in talk.lines:
                self.note_author(talk.target, line.text, line.attachments)
        talks = sorted((talk for talk, _ in self._talks.values()), key=lambda talk: talk.name)
        mail = Webmail(self.world, f"{self.firm} Mail", self.user.address, letters, self.colour)
        chat = Chat(self.world, f"{self.firm} Chat", self.user.name, talks, colour=self.colour)
        self.carriers.append(self.serve(f"mail.{self.domain}", mail, "Mail"))
        self.carriers.append(self.serve(f"chat.{self.domain}", chat, "Chat"))
        self.serve(f"intranet.{self.domain}", self._intranet(), "Intranet")
        if start := self.pick("", "", "", "Mail", "Chat", "Intranet"):
            self.desktop.open_location(self.world.web.bookmarks[start])

    def _intranet(self) -> Pages:
        pages, rows = dict(self._articles), ["| Name | Role |", "|---|---|"]
        index = sorted(f"- [{page.title}]({path})" for path, page in pages.items())
        for n, person in enumerate(sorted(self._people, key=lambda person: person.name)):
            role, remark = self._people[person]
            pages[f"/people/{n}"] = Article(person.name, f"{role}\n\n{person.address}\n\n{remark}")
            rows.append(f"| [{person.name}](/people/{n}) | {role} |")
        pages["/"] = Article("Handbook", "\n".join(index), in_menu=True)
        pages["/people"] = Article("Directory", "\n".join(rows), in_menu=True)
        self.unrelated_texts.add(pages["/people"].text)
        return Pages(self.world, f"{self.firm} Intranet", pages, colour=self.colour)

    def _moment(self, days_ago: int) -> datetime:
        if not days_ago:
            return NOW - timedelta(minutes=self.random.randint(5, 130))
        return NOW - timedelta(days=days_ago, minutes=-self.random.randint(0, 480))

    def _signed(self, sender: Person, text: str) -> str:
        greeting = self.say("(Hi|Hello|Dear|Morning) {user.first},")
        closing = self.pick("Thanks", "Regards", "Best wishes", "Many thanks")
        return f"{greeting}\n\n{text.strip()}\n\n{closing},\n{sender.name}"

    def _file_away(self, message: Message, days_ago: int) -> None:
        when = self._moment(days_ago)
        message.time = f"{when:%d %b}" if days_ago else f"{when:%H:%M}"
        message.date, message.unread = when.strftime(DATE), days_ago < 2
        message.to = message.to or self.user.address
        self._letters.append((when, message))

    def _add_line(
        self,
        where: str | Person,
        author: Person,
        text: str,
        days_ago: int,
        files: tuple[Attachment, ...] = (),
    ) -> Conversation:
        if isinstance(where, str):
            members = [f"{p.name}, {p.address}" for p in (self.user, *self.staff.values())]
            new = Conversation(where, topic=f"{len(members)} members", details=members)
        else:
            new = Conversation(where.name, address=where.address)
        talk, lines = self._talks.setdefault(new.name, (new, []))
        when = self._moment(days_ago)
        lines.append((when, Line(author.name, text, "", files, time=when.strftime(TIME))))
        return talk

    def _live_in(self) -> None:
        partners, people = [self.other_firm() for _ in range(5)], list(self.staff.values())

        def said(frame: str) -> str:
            partner, other = self.pick(*partners).name, self.pick(*people)
            return self.say(frame, partner=partner, other=other, number=self.number(6))

        for role, subject, text in self.some(everyday.COLLEAGUES_MAIL, 18, 22):
            sender, age = self.staff[role], self.random.randint(0, 30)
            body = self._signed(sender, said(text))
            message = Message(sender.name, sender.address, said(subject), body)
            self._file_away(message, age)
            if age > 1 and self.random.random() < 0.3:
                answer = self.pick(*everyday.ANSWERS) + quoted(message)
                reply = replace(message, subject=f"Re: {message.subject}", body=answer)
                self._file_away(replace(reply, folder="Sent", to=sender.address), age - 1)
        for trade, box, subject, text in self.some(everyday.OUTSIDE_MAIL, 9, 12):
            firm, body = self.pick(*partners), said(text)
            message = Message(f"{firm.name} {trade}", f"{box}@{firm.domain}", said(subject), body)
            if "attached" in body:
                cover = f"Employer's liability cover for {self.firm}, to 28 February 2027.\n"
                message.attachments = (Attachment("certificate.txt", cover.encode()),)
            message.reply_to = self.pick("", "", f"help@{firm.domain}")
            message.folder = self.pick("Inbox", "Inbox", "Inbox", "Trash")
            self._file_away(message, self.random.randint(0, 30))
        for channel, remarks in everyday.CHANNELS.items():
            ages = sorted(self.random.sample(range(1, 25), len(remarks)), reverse=True)
            for remark, age in zip(remarks, ages, strict=True):
                self._add_line(channel, self.pick(*people), said(remark), age)
        for person, remark in zip(self.some(people, 3, 4), everyday.DIRECT, strict=False):
            self._add_line(person, person, said(remark), self.random.randint(1, 12))
        for role, person in self.staff.items():
            self.directory_entry(person, everyday.ROLES[role], f"Extension {self.number(3)}")
        self.directory_entry(self.user, "Operations Coordinator")
        for title, text in everyday.HANDBOOK.items():
            self.intranet_page(title, text)
        for firm, trade in zip(partners, self.shuffled(everyday.TRADES), strict=False):
            self.saved_payee(f"{firm.name} {trade}", self.number(8), "Paid monthly")
        for age in sorted(self.random.sample(range(1, 40), 12)):
            line = f"{NOW - timedelta(age):%d %b}: {self.pick(*self.bank.payees).name}"
            self.bank.statement.append((line, -self.random.randint(9_000, 240_000) / 100))
        for folder in (DRIVE_FOLDER, "~/Documents"):
            for name, text in self.some(self.small_talk().files, 2, 3):
                self.world.files.add(posixpath.join(folder, name), text)
