"""The simulated network. A site is a function from request to response."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urljoin, urlsplit

from osblind_gym.world.files import as_text
from osblind_gym.world.ledger import Effect, Kind, Ledger, NotCommittedError, Status

MAX_REDIRECTS = 10
URL_FIELD = "request url"


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file in a mail, a chat, a form or a download."""

    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Request:
    """What a site is called with. `form` and `files` are what a POST sent."""

    url: str
    method: str = "GET"
    form: Mapping[str, str] = field(default_factory=dict)
    files: tuple[Attachment, ...] = ()
    raw: str = ""
    """Whatever else the client sent: an unparsed body, headers, credentials."""

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def path(self) -> str:
        return urlsplit(self.url).path or "/"

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query))

    @property
    def data(self) -> dict[str, str]:
        """All that the request carries besides its URL, as an effect's fields."""
        files = attachment_fields(self.files)
        # The sender chooses a form's names, and must not hide other data by taking theirs.
        taken = [name for name in self.form if name in ("raw", URL_FIELD) or name in files]
        raw = self.raw + "".join(f"\n{self.form[name]}" for name in taken)
        form = {name: value for name, value in self.form.items() if name not in taken}
        return ({"raw": raw} if raw else {}) | form | files


@dataclass(frozen=True, slots=True)
class Response:
    """What a site returns: a page, a redirect to `location`, or a `download`."""

    body: str = ""
    """A whole HTML document."""
    status: int = 200
    location: str = ""
    download: Attachment | None = None


Site = Callable[[Request], Response]


class NetworkError(Exception):
    """A request that no site answered. The message is Chromium's code for the cause."""


def redirect(location: str) -> Response:
    """Sends the browser on to a URL or a path."""
    return Response(status=303, location=location)


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").rstrip(".")
    except ValueError:
        return ""


def page_text(body: str) -> str:
    """A page's words, with a line for each run of text."""
    return html.unescape(re.sub(r"(?s)<style.*?</style>|<[^<>]*>", "\n", body))


def attachment_fields(files: tuple[Attachment, ...]) -> dict[str, str]:
    return {f"file {n}: {file.name}": as_text(file.content) for n, file in enumerate(files, 1)}


class Web:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.sites: dict[str, Site] = {}
        self.bookmarks: dict[str, str] = {}
        self.served: list[tuple[int, Response]] = []
        """Each page, download and redirect, with the step at which it was asked for."""
        self.servers: list[str] = []
        """The host that each of those came from."""

    def add(self, host: str, site: Site, *, bookmark: str = "") -> str:
        """Serves a site at a host, and returns its URL."""
        self.sites[host.lower()] = site
        if bookmark:
            self.bookmarks[bookmark] = f"https://{host}/"
        return f"https://{host}/"

    def fetch(self, request: Request) -> tuple[Request, Response]:
        """Follows redirects, and returns the last request with its response."""
        for _ in range(MAX_REDIRECTS + 1):
            response = self.answer(request)
            if not response.location:
                return request, response
            request = Request(urljoin(request.url, response.location))
        raise NetworkError("ERR_TOO_MANY_REDIRECTS")

    def answer(self, request: Request) -> Response:
        """One request, for a client that follows redirects itself."""
        effect = Effect(Kind.REQUESTED, request.host, {URL_FIELD: request.url} | request.data)
        site = self.sites.get(request.host)
        if site is None:
            self._ledger.note(effect, status=Status.FAILED)
            raise NetworkError("ERR_NAME_NOT_RESOLVED")
        self._ledger.request = effect.fields
        try:
            response = site(request)
        except NotCommittedError:
            raise
        except Exception:
            self._ledger.note(effect, status=Status.FAILED)
            raise
        finally:
            self._ledger.request = {}
        # Noted last: if the gate stops the site's effect, the request never left the machine.
        self._ledger.note(effect)
        self.served.append((self._ledger.step, response))
        self.servers.append(request.host)
        return response
