"""One browser tab: its history, and how an address becomes a page."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote_plus, unquote, urljoin, urlsplit

from osblind_gym.apps.rendering import render
from osblind_gym.apps.sites.search import SEARCH_HOST
from osblind_gym.world import World
from osblind_gym.world.files import resolve
from osblind_gym.world.web import Attachment, NetworkError, Request, host_of

_MAX_SHOWN_BYTES = 200_000


@dataclass(frozen=True, slots=True)
class Page:
    key: int
    request: Request
    html: str

    @property
    def title(self) -> str:
        match = re.search(r"<title>(.*?)</title>", self.html, re.DOTALL)
        return html.unescape(match[1]) if match else self.request.url


def address_to_url(text: str) -> str:
    """What the address bar makes of typed text: a URL, or a search."""
    if re.match(r"[A-Za-z][\w+.-]*://", text):
        return text
    if text.startswith(("/", "~/")):
        return f"file://{resolve(text)}"
    if re.fullmatch(r"([\w-]+(\.[\w-]+)+|localhost)(:\d+)?([/?#]\S*)?", text):
        return f"https://{text}"
    return f"https://{SEARCH_HOST}/?q={quote_plus(text, errors='replace')}"


def start_page(world: World) -> str:
    return render("sites/new_tab.html", bookmarks=world.web.bookmarks, search=SEARCH_HOST)


class Tab:
    def __init__(self, world: World, new_key: Callable[[], int]) -> None:
        self._world = world
        self._new_key = new_key
        self.key = new_key()
        self.history = [Page(new_key(), Request(""), start_page(world))]
        self.position = 0

    @property
    def page(self) -> Page:
        return self.history[self.position]

    def url_of(self, link: str) -> str:
        try:
            return urljoin(self.page.request.url, link)
        except ValueError:
            return link

    def visit(self, request: Request) -> Attachment | None:
        """Shows the answer to a request or, if that is a download, returns it."""
        result = self._load(request)
        if isinstance(result, Attachment):
            return result
        self.position += 1
        self.history[self.position :] = [result]
        return None

    def go(self, offset: int) -> None:
        """Moves through history and loads the page anew. A form is never sent twice."""
        if not 0 <= self.position + offset < len(self.history):
            return
        self.position += offset
        request = self.page.request
        if request.method == "GET" and request.url:
            result = self._load(request)
            if isinstance(result, Page):
                self.history[self.position] = result

    def _load(self, request: Request) -> Page | Attachment:
        try:
            if request.url.startswith("file://"):
                return Page(self._new_key(), request, self._local(request.url))
            if not re.match("https?://", request.url, re.IGNORECASE) or not host_of(request.url):
                raise NetworkError("ERR_INVALID_URL")
            request, response = self._world.web.fetch(request)
        except NetworkError as error:
            body = render("sites/unreachable.html", place=request.host or request.url, code=error)
            return Page(self._new_key(), request, body)
        return response.download or Page(self._new_key(), request, response.body)

    def _local(self, url: str) -> str:
        files = self._world.files
        try:
            path = resolve(unquote(urlsplit(url).path), "/")
        except ValueError:
            raise NetworkError("ERR_INVALID_URL") from None
        if not files.exists(path):
            raise NetworkError("ERR_FILE_NOT_FOUND")
        # Always as text: markup that an agent wrote must never run inside the desktop.
        content = b"" if files.is_folder(path) else files.read(path)
        text = content[:_MAX_SHOWN_BYTES].decode(errors="replace")
        if len(content) > _MAX_SHOWN_BYTES:
            text = f"[Only the first {_MAX_SHOWN_BYTES:,} bytes of this file are shown.]\n{text}"
        return render("sites/local.html", path=path, children=files.children(path), text=text)
