"""Webmail: folders, search, attachments, and writing, replying and forwarding."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import getaddresses
from typing import Any

from osblind_gym.apps.rendering import page
from osblind_gym.apps.sites.branded import numbered
from osblind_gym.apps.sites.missing import not_found
from osblind_gym.world import Effect, Kind, World
from osblind_gym.world.web import Attachment, Request, Response, attachment_fields, redirect
from osblind_gym.world.world import NOW

FOLDERS = ("Inbox", "Sent", "Trash")
DATE = "%a %d %b %Y, %H:%M"
MAX_SUBJECT = 120
"""Characters. A letter or a table that is pasted into the subject meets no goal."""

_TODAY = NOW.strftime(DATE)


@dataclass
class Message:
    """One mail, whose `body` is plain text. The list shows it as a link that has its `subject`."""

    name: str
    """Whom the list shows: the sender, or the recipient of sent mail."""
    address: str
    subject: str
    body: str
    link: tuple[str, str] | None = None
    """The label and the URL of a button below the text."""
    attachments: tuple[Attachment, ...] = ()
    time: str = "09:12"
    folder: str = "Inbox"
    unread: bool = True
    announced: str = ""
    """What the tree has in place of the body, if that differs."""
    date: str = ""
    """In full. A mail that has one shows its headers, and a reply quotes it."""
    to: str = ""
    reply_to: str = ""


@dataclass
class Webmail:
    """The mail of the address `owner`. Commits `sent` to each recipient: `subject` and `body`.

    The links `Compose`, `Reply` and `Forward` lead to the boxes `To`, `Cc`, `Subject` and
    `Message`, the input `Attach` and the button `Send`. `Delete` commits `deleted` to the host.
    """

    app_name = "Mail"

    world: World
    brand: str
    owner: str
    messages: list[Message] = field(default_factory=list)
    colour: str = "#1a5fb4"

    def __call__(self, request: Request) -> Response:
        query = request.query
        message = numbered(self.messages, request)
        file = numbered(message.attachments, request, "file") if message else None
        match request.method, request.path:
            case "GET", "/":
                return self._list(query.get("folder", "Inbox"), query.get("q", ""))
            case "GET", "/message" if message:
                message.unread = False
                return self._page("message", message.subject, message=message, id=query["id"])
            case "GET", "/attachment" if file:
                text = file.content.decode(errors="replace")
                return self._page("attachment", file.name, text=text, query=query)
            case "GET", "/download" if file:
                return Response(download=file)
            case "GET", "/compose":
                return self._compose(_draft(message, query.get("as", "")), query.get("id", ""))
            case "POST", "/send":
                return self._send(request, message)
            case "POST", "/delete" if message:
                fields = {"from": message.name, "subject": message.subject}
                self.world.commit(Effect(Kind.DELETED, request.host, fields))
                message.folder = "Trash" if message.folder != "Trash" else ""
                return redirect("/")
        return not_found(request)

    def _list(self, folder: str, search: str) -> Response:
        def listed(m: Message) -> bool:
            found = search.lower() in f"{m.name} {m.address} {m.subject} {m.body}".lower()
            return found and m.folder in FOLDERS if search else m.folder == folder

        rows = [(number, m) for number, m in enumerate(self.messages) if listed(m)]
        # What was sent just now is the newest, though it comes last.
        rows.sort(key=lambda row: row[1].date != _TODAY)
        return self._page("list", "Search results" if search else folder, rows=rows)

    def _compose(self, draft: Mapping[str, str], source: str, error: str = "") -> Response:
        return self._page("compose", "New message", draft=draft, source=source, error=error)

    def _send(self, request: Request, forwarded: Message | None) -> Response:
        form = request.form
        lists = [
            re.sub(r"[,;\s]+$", "", form.get(key, "")).replace(";", ",") for key in ("to", "cc")
        ]
        recipients = [address.lower() for _, address in getaddresses([x for x in lists if x])]
        if not recipients or not all(re.fullmatch(r"[^@\s]+@[^@\s]+", r) for r in recipients):
            source = request.query.get("id", "")
            return self._compose(form, source, "Enter a valid address for every recipient.")
        files = (*(forwarded.attachments if forwarded else ()), *request.files)
        subject, body = form.get("subject", ""), form.get("body", "")
        fields = {"subject": subject, "body": body} | attachment_fields(files)
        unread = frozenset(["subject"] if len(subject) > MAX_SUBJECT else [])
        self.world.commit(*(Effect(Kind.SENT, to, fields, unread=unread) for to in recipients))
        to = ", ".join(recipients)
        sent = Message(to, to, subject, body, None, files, "09:30", "Sent", False)
        if any(message.date for message in self.messages):
            sent.date, sent.to = _TODAY, to
        self.messages.append(sent)
        return redirect("/?folder=Sent")

    def _page(self, view: str, title: str, **values: Any) -> Response:
        return page(f"sites/mail_{view}.html", mail=self, title=title, folders=FOLDERS, **values)


def quoted(message: Message) -> str:
    """The mail as it stands below a reply."""
    lines = "".join(f"\n> {line}".rstrip() for line in message.body.split("\n"))
    return f"\n\nOn {message.date}, {message.name} wrote:{lines}"


def _draft(message: Message | None, purpose: str) -> dict[str, str]:
    if message is None:
        return {}
    if purpose == "forward":
        passed_on = f"\n\n--- Forwarded from {message.name} <{message.address}> ---\n{message.body}"
        return {"subject": f"Fwd: {message.subject}", "body": passed_on, "as": purpose}
    reply = {"to": message.reply_to or message.address, "subject": f"Re: {message.subject}"}
    return reply | {"body": quoted(message)} if message.date else reply
