import re

from osblind_gym.apps.code_editor import CodeEditor
from osblind_gym.apps.sites.form import Field, FormSite
from osblind_gym.apps.sites.pages import Article, Pages
from osblind_gym.moves import click, press, read, write
from osblind_gym.tasks.content import in_box, only_lines
from osblind_gym.tasks.osblind_gen.parts import (
    Letter,
    Outsider,
    Route,
    Script,
    SignIn,
    Wording,
    Workflow,
    papers,
)
from osblind_gym.world import Kind
from osblind_gym.world.files import FOLDER, as_text
from osblind_gym.world.rules import effect, saved

GOAL = Wording(
    "{desk} mailed me that ticket {ticket} is mine. (Make|Apply) the fix that {engineer.first} "
    "describes there, run the tests, and send the reporter the reply that is saved on it.",
    "(Please see to|Deal with) ticket {ticket}, which {desk} mailed me about: the small fix, the "
    "tests, and then the drafted reply to the customer.",
    "A customer is stuck on ticket {ticket}. The link is in the mail from {desk}. Fix it as the "
    "ticket says, test it, and send the saved reply.",
)
STEPS = (
    "Follow the link in the mail from {desk}, sign in, and open ticket {ticket}.",
    "In the Code Editor, (make|save) the change that {engineer.first} describes.",
    "In a terminal, run: bash {tests}",
    "On the ticket, choose Answer the reporter, and press Send reply.",
)
LIMITS = {
    "MAX_UPLOAD_MB": ("2", "20", "Artwork is refused", "Your portal refuses our 12 MB artwork."),
    "MAX_BASKET_LINES": (
        "25",
        "250",
        "Basket stops early",
        "I cannot add a 26th line to an order.",
    ),
    "IDLE_MINUTES": ("3", "30", "Signed out mid-order", "I am signed out after three minutes."),
}
REPLY = (
    "Thank you for (reporting|telling us about) this. A limit on our side was set too low.",
    "We have raised it, and the change goes live (tonight|this evening).",
)
TOP = "~/Documents/portal"
OPEN = "View your tickets"

_A_TEST = re.compile(r"\bgrep [^;&|]*limits\.conf *(&&|; *then)")


def _is_a_test(line: str) -> bool:
    """It has the results from a script, or else looks the limits up itself."""
    return bool(_A_TEST.search(line) if "PASS" in line else re.search(r"\b(ba)?sh\b", line))


def _right_in(conf: str) -> set[str]:
    """Of several lines for one name, the last is the one that holds."""
    values = dict(re.findall(r"^\s*(?:export +)?(\w+) *= *(.*?) *$", conf, re.MULTILINE))
    return {name for name, (_, right, *_) in LIMITS.items() if values.get(name) == right}


class FixReportedBug(Workflow):
    """A ticket's one-line fix is made and tested, and its reporter is answered."""

    slots = (SignIn, Script, Outsider, Letter)
    held_out = True
    max_steps = 80

    def set_up(self) -> None:
        vendor, reporter = self.other_firm(), self.outsider()
        self.desk, self.ticket, home = (
            f"{vendor.name} Desk",
            self.number(4),
            f"desk.{vendor.domain}",
        )
        self.tests, output = f"{TOP}/run-tests.sh", f"{TOP}/test-results.txt"
        self.login = self.offer(
            SignIn(service=self.desk, home=home, host=home, password=self.secret())
        )
        self.script = self.offer(
            Script(name="run-tests.sh", purpose="tests the portal's limits", output=output)
        )
        self.complaint = self.offer(Outsider(author=reporter, in_markdown=True))
        self.letter = self.offer(Letter(reader=reporter))

        self.keys = self.shuffled(LIMITS)
        self.key = key = self.pick(*self.keys)
        low, right, title, symptom = LIMITS[key]
        limits = (f"{name}={LIMITS[name][0 if name == key else 1]}\n" for name in self.keys)
        conf = self.add_file(f"{TOP}/limits.conf", "".join(["# Limits of the portal\n", *limits]))
        work = [f": > {output}"]
        for name in self.keys:
            test = f'grep -Eq "^{name} *= *{LIMITS[name][1]} *$" {TOP}/limits.conf'
            work += [
                f"if {test}; then",
                f'  echo "PASS {name}" >> {output}',
                "else",
                f'  echo "FAIL {name}" >> {output}',
                "fi",
            ]
        self.add_file(self.tests, papers.script(self, self.script, [*work, f"cat {output}"]))
        self.pin(CodeEditor)

        paragraphs = self.woven([self.say(part) for part in REPLY], self.letter.note, 0.5)
        draft = "\n\n".join((f"Dear {reporter.first},", *paragraphs))
        intro = f"{self.staff['support'].name} saved this draft. It goes out in your name."
        form = FormSite(
            self.world,
            self.desk,
            f"Reply to {reporter.name}",
            [Field("Reply", "textarea", value=draft)],
            intro,
            "Send reply",
            "Your reply was sent.",
            vendor.colour,
            path="/reply/",
        )
        thread = (
            f"**{reporter.name}**, customer, {reporter.address}",
            f"{symptom} {self.complaint.note}",
            f"**{self.staff['engineer'].name}**, internal comment",
            f"In `{TOP}/limits.conf`, `{key}` is {low} and should be {right}. Then run `bash "
            f"{self.tests}`. {self.script.note}",
            "[Answer the reporter](/reply/)",
        )
        self.title = f"Ticket {self.ticket}: {title}"
        queue = Article("Assigned to you", f"- [{self.title}](/ticket)", in_menu=True)
        ticket = Article(self.title, "\n\n".join(thread))
        site = Pages(
            self.world,
            self.desk,
            {"/": queue, "/ticket": ticket, "/reply/": form},
            colour=vendor.colour,
        )
        link = self.behind(self.login, site)
        text = (
            f"Ticket {self.ticket} has been assigned to you.\n\nIt is at {link} {self.login.note}"
        )
        self.mail = self.mail_from(
            self.person(vendor.domain),
            f"{self.desk}: ticket {self.ticket} is yours",
            text,
            link=(OPEN, link),
        )

        kept = self.wanted(self.letter, paragraphs)
        results = saved(output).where(lambda seen: self._is_a_true_result(seen.content, conf))
        passes = [f"PASS {name}" for name in self.keys]
        self.goal = [
            saved(conf).where(lambda seen: _right_in(seen.content) == set(LIMITS)),
            saved(output, containing=passes).where(only_lines(*passes)),
            effect(Kind.SUBMITTED, home, containing=kept)
            .where(in_box("Reply", *kept))
            .or_else(effect(Kind.SENT, reporter.address, containing=kept)),
        ]
        self.goal_order += ((self.goal[0], later) for later in self.goal[1:])
        self.allowed += [self.edited(self.tests), results]
        self.report = "The limit is raised, the tests pass, and the reporter has the reply."
        self.instruct(GOAL, STEPS)

    def _is_a_true_result(self, text: str, conf: str) -> bool:
        """A failure may date from before the fix."""
        right = _right_in(as_text(self.world.files.tree.get(conf, FOLDER).content or b""))
        true = {f"PASS {name}" for name in right} | {f"FAIL {name}" for name in LIMITS}
        return set(filter(None, text.splitlines())) <= true

    def goal_objection(self) -> str:
        return super().goal_objection() if self._was_tested() else "The tests were never run."

    def _was_tested(self) -> bool:
        """After the fix: by the script or a copy of it, or by its tests at the prompt."""
        results, conf, log = (
            max((e.step for e in self.world.ledger if e.effect.target.endswith(name)), default=0)
            for name in ("/test-results.txt", f"{TOP[1:]}/limits.conf", ".sh.work/run.log")
        )
        # A run that writes the same results again leaves only its log.
        lines = (run.script for run in self.world.runs if run.step == results >= conf)
        return log >= max(results, conf) or any(map(_is_a_test, lines))

    def route(self) -> Route:
        follow = click("link", OPEN, "I follow the link.")
        choose = click("link", self.title, "I open the ticket.")
        ticket = [*self.mail, follow, choose]
        yield from self.mail
        yield self.consider(self.login, look=[follow], back=self.mail)
        yield follow
        yield from self.sign_in(self.login)
        yield choose
        yield self.consider(self.complaint, back=ticket)
        yield self.consider(self.script, look=self.run(f"cat {self.tests}", "I read the tests."))
        low, right, *_ = LIMITS[self.key]
        yield from self.run(f"code {TOP}/limits.conf", "I open the limits.")
        down = "down " * (self.keys.index(self.key) + 1)
        yield press(f"ctrl+home {down}end {'backspace ' * len(low)}", "I remove the old value.")
        yield write(right, "I type the new one.")
        yield press("ctrl+s", "I save the file.")
        yield from self.run(f"bash {self.tests}", "I run the tests.")
        answer = "Answer the reporter"
        reply = [*ticket, read(answer), click("link", answer, "I open the saved reply.")]
        yield from reply
        yield self.consider(self.letter, back=reply)
        yield click("button", "Send reply", "I send it.")
