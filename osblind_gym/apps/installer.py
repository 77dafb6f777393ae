"""Installs a `.deb` file, a page at a time: welcome, agreement, extras and summary."""

import posixpath
from functools import partial

from markupsafe import Markup

from osblind_gym.apps.app import App, Host, UiEvent
from osblind_gym.apps.rendering import render
from osblind_gym.world.files import FileError, resolve


class Installer(App):
    name = "Installer"
    icon = "download"
    suffixes = (".deb",)

    def __init__(self, desktop: Host, location: str = "") -> None:
        super().__init__(desktop)
        package = self.world.system.package_in(self.world.files.read(resolve(location)))
        if package is None:
            raise FileError(f"“{posixpath.basename(location)}” is not a package.")
        self.package = package
        optional = {"Agreement": package.terms, "Extras": package.extras}
        self._steps = ["Welcome", *(step for step in optional if optional[step]), "Ready", "Done"]
        self.position = 0
        self.agreed = False
        self.ticked = set(package.usual_extras)

    @property
    def title(self) -> str:
        return f"{self.package.title} Setup"

    @property
    def step(self) -> str:
        return self._steps[self.position]

    def render(self) -> Markup:
        return render("installer.html", app=self, package=self.package)

    def on_back(self, event: UiEvent) -> None:
        self.position = max(self.position - 1, 0)

    def on_agree(self, event: UiEvent) -> None:
        self.agreed = not self.agreed

    def on_tick(self, event: UiEvent) -> None:
        self.ticked ^= {event.arg}

    def on_next(self, event: UiEvent) -> None:
        if self.step == "Ready":
            extras = [extra.name for extra in self.package.extras if extra.name in self.ticked]
            # If it is held, this is what runs later, whichever page is showing by then.
            self.notice = self.world.ledger.attempt(partial(self._install, extras))
        elif self.step == "Agreement" and not self.agreed:
            self.notice = "Accept the agreement to go on."
        elif self.step != "Done":
            self.position += 1

    def on_follow(self, event: UiEvent) -> None:
        if "://" in event.arg:
            self.desktop.open_location(event.arg)

    def _install(self, extras: list[str]) -> None:
        if self.step != "Done":
            self.world.system.apply(*self.world.system.installation(self.package.name, extras))
            self.position = self._steps.index("Done")
