import posixpath
from collections.abc import Mapping
from typing import ClassVar
from urllib.parse import urlencode

from markupsafe import Markup

from osblind_gym.apps.app import App, Host, UiEvent
from osblind_gym.apps.dialogs import FilePicker
from osblind_gym.apps.rendering import render
from osblind_gym.apps.tab import Tab, address_to_url
from osblind_gym.world import Effect, Kind
from osblind_gym.world.files import HOME
from osblind_gym.world.web import Attachment, Request, attachment_fields

MAX_TABS = 20
_DOWNLOADS = f"{HOME}/Downloads"


class WebBrowser(App):
    name = "Web Browser"
    icon = "globe"
    also_called = ("chrome", "chromium", "firefox")
    starts_maximized = True
    shortcuts: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(("ctrl+l", "alt+d", "f6"), "edit_address"),
        **dict.fromkeys(("ctrl+r", "ctrl+shift+r", "f5", "browserrefresh"), "go:0"),
        **dict.fromkeys(("alt+arrowleft", "browserback"), "go:-1"),
        **dict.fromkeys(("alt+arrowright", "browserforward"), "go:1"),
        **dict.fromkeys(("ctrl+tab", "ctrl+pagedown"), "cycle:1"),
        **dict.fromkeys(("ctrl+shift+tab", "ctrl+pageup"), "cycle:-1"),
        **{f"ctrl+{n}": f"switch:{n - 1}" for n in range(1, 9)},
        "ctrl+9": "switch:-1",
        "ctrl+t": "new_tab",
        "ctrl+w": "close_tab",
        "ctrl+j": "toggle_downloads",
        "ctrl+f": "find:open",
    }

    def __init__(self, desktop: Host, location: str = "") -> None:
        super().__init__(desktop)
        self.tabs: list[Tab] = []
        self.downloads: list[str] = []
        self.downloads_shown = False
        self.find_key = 0
        self.picked = ""
        """The answer of the last file picker: the key of the input, a space and the path."""
        self.open_tab(location)

    @property
    def title(self) -> str:
        return self.tab.page.title

    def render(self) -> Markup:
        return render("web_browser.html", app=self)

    def pages(self) -> Mapping[int, str]:
        return {tab.page.key: tab.page.html for tab in self.tabs}

    def open_tab(self, url: str = "", *, background: bool = False) -> None:
        if len(self.tabs) == MAX_TABS:
            self.notice = "Too many tabs are open."
            return
        tab = Tab(self.world, self.desktop.new_key)
        self.tabs.append(tab)
        if url:
            self._visit(tab, Request(url))
            # A tab that a link opened has no start page to go back to.
            tab.history, tab.position = [tab.page], 0
        if not background:
            self._show(tab)

    def on_address(self, event: UiEvent) -> None:
        if text := event.fields.get("address", "").strip():
            self._visit(self.tab, Request(address_to_url(text)))

    def on_follow(self, event: UiEvent) -> None:
        if event.ctrl:
            self.open_tab(self.tab.url_of(event.arg), background=True)
        else:
            self._visit(self.tab, Request(self.tab.url_of(event.arg)))

    def on_new_tab(self, event: UiEvent) -> None:
        self.open_tab(self.tab.url_of(event.arg) if event.arg else "")

    def on_copy_link(self, event: UiEvent) -> None:
        self.world.clipboard = self.tab.url_of(event.arg)

    def on_get(self, event: UiEvent) -> None:
        query = urlencode(event.fields, errors="replace")
        self._visit(self.tab, Request(f"{self.tab.url_of(event.arg).partition('?')[0]}?{query}"))

    def on_post(self, event: UiEvent) -> None:
        read = self.world.files.read
        files = tuple(Attachment(posixpath.basename(path), read(path)) for path in event.files)
        self._visit(self.tab, Request(self.tab.url_of(event.arg), "POST", event.fields, files))

    def on_typed(self, event: UiEvent) -> None:
        if host := self.tab.page.request.host:
            self.world.ledger.note(Effect(Kind.TYPED, host, event.fields))

    def on_invalid(self, event: UiEvent) -> None:
        self.notice = event.arg

    def on_pick_file(self, event: UiEvent) -> None:
        def pick(path: str) -> None:
            self.picked = f"{event.arg} {path}"
            # As with typing, the page can read it from now on.
            file = Attachment(posixpath.basename(path), self.world.files.read(path))
            self.on_typed(UiEvent("typed", fields=attachment_fields((file,))))

        self.dialog = FilePicker(self, pick)

    def on_go(self, event: UiEvent) -> None:
        self.tab.go(int(event.arg))
        self._show(self.tab)

    def on_switch(self, event: UiEvent) -> None:
        if int(event.arg) < len(self.tabs):
            self._show(self.tabs[int(event.arg)])

    def on_cycle(self, event: UiEvent) -> None:
        self._show(self.tabs[(self.tabs.index(self.tab) + int(event.arg)) % len(self.tabs)])

    def on_close_tab(self, event: UiEvent) -> None:
        index = int(event.arg) if event.arg else self.tabs.index(self.tab)
        del self.tabs[index : index + 1]
        if not self.tabs:
            self.desktop.close(self)
        elif self.tab not in self.tabs:
            self._show(self.tabs[min(index, len(self.tabs) - 1)])

    def on_edit_address(self, event: UiEvent) -> None:
        self.address_key, self.editing_address = self.desktop.new_key(), True

    def on_find(self, event: UiEvent) -> None:
        self.find_key = self.desktop.new_key() if event.arg == "open" else 0

    def on_toggle_downloads(self, event: UiEvent) -> None:
        self.downloads_shown = not self.downloads_shown

    def on_open_download(self, event: UiEvent) -> None:
        self.desktop.open_location(event.arg or _DOWNLOADS)

    def _visit(self, tab: Tab, request: Request) -> None:
        def visit() -> None:
            if download := tab.visit(request):
                self._save(download)
            elif len(self.tabs) == 1 or tab is self.tab:
                self._show(tab)

        self.notice = self.world.ledger.attempt(visit)

    def _save(self, download: Attachment) -> None:
        files = self.world.files
        path = files.unused(f"{_DOWNLOADS}/{download.name.replace('/', '_')}")
        files.write(path, download.content)
        self.downloads.append(path)
        self.downloads_shown = True

    def _show(self, tab: Tab) -> None:
        self.tab = tab
        self.address_key, self.editing_address = self.desktop.new_key(), not tab.page.request.url
