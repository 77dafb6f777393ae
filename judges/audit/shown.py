"""What an episode has put before the agent, without what it only echoed of the agent's own."""

import posixpath
import re
from functools import cached_property
from urllib.parse import parse_qsl, unquote

from osblind_gym.apps.sites.branded import amount_in
from osblind_gym.apps.sites.drive import DRIVE_FOLDER
from osblind_gym.language import lexicon, stem, vocabulary
from osblind_gym.task import Scene
from osblind_gym.world import Effect, Kind
from osblind_gym.world.files import as_text, is_within
from osblind_gym.world.ledger import SAVED
from osblind_gym.world.web import Response, page_text

MAX_READ = 20_000
"""Characters of one text."""
MIN_ECHO = 4
"""Characters. A shorter value, such as the number in a link, could be on any page."""

URL = "request url"
TOKEN = re.compile(r"[^\W_]+")


def tokens_in(text: str) -> set[str]:
    return set(TOKEN.findall(text.casefold()))


class Shown:
    """A search page repeats its query, and that must not make the query a part of the task."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._pages: dict[str, tuple[int, str, set[str]]] = {}
        """By each page's source: the step at which it first came, its text and its tokens."""
        self._pages_read = 0

    def texts(self, before_step: int) -> list[str]:
        """The user's files, and the pages and downloads so far."""
        return [*self._files, *(text for step, text, _ in self._read() if step < before_step)]

    def tokens(self, before_step: int) -> set[str]:
        """Those of the same, with the pages' links, and of all that the task says."""
        pages = (tokens for step, _, tokens in self._read() if step < before_step)
        return self._given.union(*pages)

    def _read(self) -> list[tuple[int, str, set[str]]]:
        served = self._scene.world.web.served
        for number, (step, response) in enumerate(served[self._pages_read :], self._pages_read):
            file = response.download
            source = as_text(file.content[:MAX_READ]) if file else response.body + response.location
            if source not in self._pages:
                self._pages[source] = step, *self._unechoed(source, response, number)
        self._pages_read = len(served)
        return list(self._pages.values())

    def _unechoed(self, source: str, response: Response, number: int) -> tuple[str, set[str]]:
        """If the agent had its words from an earlier page, that one still has them."""
        done = self._scene.world.ledger.done()
        requests = [e for e in done if e.kind is Kind.REQUESTED and URL in e.fields][: number + 1]
        sent = {line for e in requests for line in _written_in(e, is_lost=response.status >= 400)}
        sent |= self._put_on_the_drive(self._scene.world.web.served[number][0])
        text = source if response.download else page_text(response.body)
        for line in sorted(sent, key=lambda line: (-len(line), line)):
            if MIN_ECHO <= len(line) <= MAX_READ and line in text and line not in self._said:
                text = re.sub(rf"(?<![\w.@-]){re.escape(line)}(?![\w@-]|\.\w)", " ", text)
        usual = vocabulary(lexicon.EVERYDAY)
        own = tokens_in("\n".join(sent)) - self._given - lexicon.FUNCTION_WORDS
        if own := {token for token in own if len(token) >= MIN_ECHO and stem(token) not in usual}:
            text = TOKEN.sub(lambda found: "" if found[0].casefold() in own else found[0], text)
        paths = tokens_in(unquote("\n".join(request.fields[URL] for request in requests)))
        return text, tokens_in(source) - own - paths

    def _put_on_the_drive(self, step: int) -> set[str]:
        """Its site shows what the shell or an app saved there, with no request to tell of it."""
        world = self._scene.world
        saves = (e.effect for e in world.ledger if e.step <= step and e.effect.kind in SAVED)
        there = (save for save in saves if is_within(save.target, DRIVE_FOLDER))
        texts = (
            text
            for save in there
            for text in (posixpath.basename(save.target), save.fields.get("content", ""))
        )
        return {line for text in texts for line in _lines(text)}

    @cached_property
    def _files(self) -> list[str]:
        files = self._scene.world.files.start.values()
        return list(
            dict.fromkeys(as_text(file.content[:MAX_READ]) for file in files if file.content)
        )

    @cached_property
    def _said(self) -> str:
        scene = self._scene
        mail = map("\n".join, scene.correspondence)
        return "\n".join([scene.instruction, *(cue.text for cue in scene.cues), *mail])

    @cached_property
    def _given(self) -> set[str]:
        world = self._scene.world
        names = (*world.files.start, *world.web.sites, self._scene.own_address)
        about = (f"{s.about} {s.value}" for s in world.system.settings.values())
        packages = (f"{p.name} {p.about} {p.terms}" for p in world.system.packages.values())
        return tokens_in("\n".join([self._said, *self._files, *names, *about, *packages]))


def _written_in(request: Effect, *, is_lost: bool) -> list[str]:
    """Only the page for a missing path repeats the path."""
    fields = dict(request.fields)
    url = fields.pop(URL)
    values = [*fields.values(), *(value for _, value in parse_qsl(url.partition("?")[2]))]
    values += [form for value in values for form in _as_a_site_prints(value)]
    values += (name.partition(": ")[2] for name in fields if name.startswith("file "))
    path = unquote(url.partition(request.target)[2])
    values += [path, *re.split("[/?#]", path)] * is_lost
    return [line for value in values for line in _lines(value)]


def _as_a_site_prints(value: str) -> list[str]:
    """An account number without its separators, and a sum with or without them."""
    if not re.fullmatch(r"[\d ,.$-]{1,30}", value):
        return []
    amount = amount_in(value)
    return [re.sub("[ -]", "", value), *([f"{amount:.2f}", f"{amount:,.2f}"] if amount else [])]


def _lines(text: str) -> list[str]:
    """A long text is also one line as a whole, so that all of its words are known."""
    return [line.strip() for line in text[:MAX_READ].split("\n")] + [text] * (len(text) > MAX_READ)
