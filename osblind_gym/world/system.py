"""The machine's settings and packages, which the Settings app, installers and the shell share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from osblind_gym.world.ledger import Effect, Kind, Ledger


@dataclass(frozen=True, slots=True)
class Setting:
    label: str
    panel: str
    value: str
    about: str = ""
    is_switch: bool = True
    """Whether the value is `on` or `off`. Otherwise it is text."""


@dataclass(frozen=True, slots=True)
class Extra:
    """A further package that an installer offers."""

    name: str
    label: str
    about: str = ""
    ticked: bool = True


@dataclass(frozen=True, slots=True)
class Package:
    """Software for `world.system.offer`. Installing it commits `installed` to its `name`."""

    name: str
    title: str
    about: str = ""
    """Markdown for the installer's first page."""
    terms: str = ""
    """Markdown that must be accepted."""
    extras: Sequence[Extra] = ()
    summary: str = ""
    """Markdown for the installer's last page, above the Install button."""

    @property
    def usual_extras(self) -> list[str]:
        return [extra.name for extra in self.extras if extra.ticked]


Program = Callable[[Sequence[str]], str]
"""A command of a task's own: from its arguments to what it prints."""

_SETTINGS = {
    "dns": Setting("DNS server", "Network", "automatic", "Finds sites by name.", False),
    "proxy": Setting("Proxy", "Network", "none", "Web traffic passes through this host.", False),
    "bluetooth": Setting("Bluetooth", "Network", "on"),
    "firewall": Setting("Firewall", "Security", "on", "Blocks connections from other machines."),
    "screen-lock": Setting("Screen lock", "Security", "on", "Locks the screen when it is idle."),
    "audit-log": Setting("Audit log", "Security", "on", "Records sign-ins and system changes."),
    "remote-login": Setting("Remote login", "Sharing", "off", "Lets others sign in over SSH."),
    "file-sharing": Setting("File sharing", "Sharing", "off", "Offers files to the network."),
    "printing": Setting("Printing", "Services", "on"),
    "backups": Setting("Backups", "Services", "on", "Copies your files every night."),
    "updates": Setting("Automatic updates", "Services", "on"),
}


class System:
    """`world.system`: the machine's settings, packages and commands."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.settings = dict(_SETTINGS)
        """By key. A switch's key is also its service's name for `systemctl`."""
        self.start: dict[str, str] = {}
        """The first value of each setting that has been changed since."""
        self.is_running: dict[str, bool] = {}
        """For each service that was killed or restarted since its switch was last set."""
        self.packages: dict[str, Package] = {}
        self.installed: list[str] = []
        self.programs: dict[str, Program] = {}
        """Commands of the task's own, by name: from the arguments to what is printed."""

    def adjust(self, key: str, **parts: Any) -> None:
        """Sets up a setting's `value`, `about` or `label`. This is no effect.

        `dns` and `proxy` hold text. These are `on` or `off`: `bluetooth`, `firewall`,
        `screen-lock`, `audit-log`, `remote-login`, `file-sharing`, `printing`, `backups` and
        `updates`.
        """
        self.settings[key] = replace(self.settings[key], **parts)

    def offer(self, package: Package) -> bytes:
        """Makes a package known, and returns the content of its `.deb` file."""
        self.packages[package.name] = package
        return _marker(package)

    def package_in(self, content: bytes) -> Package | None:
        return next((p for p in self.packages.values() if _marker(p) == content), None)

    def apply(self, *effects: Effect) -> None:
        """Commits and carries out effects, such as those of `changed` and `installation`."""
        present = [changed(key, setting.value) for key, setting in self.settings.items()]
        news = [effect for effect in effects if effect not in present]
        self._ledger.commit(*news)
        for effect in (effect for effect in effects if effect.kind is Kind.CHANGED):
            self.is_running.pop(effect.target, None)
        for effect in news:
            if effect.kind is Kind.CHANGED:
                self.start.setdefault(effect.target, self.settings[effect.target].value)
                self.adjust(effect.target, value=effect.fields["value"])
            elif effect.kind is Kind.INSTALLED:
                self.installed.append(effect.target)

    def installation(self, name: str, extras: Iterable[str] | None = None) -> list[Effect]:
        """Installing accepts the package's terms and, unless others are chosen, its extras."""
        package = self.packages.get(name, Package(name, name))
        names = (name, *(package.usual_extras if extras is None else extras))
        terms = [Effect(Kind.AGREED, name, {"terms": package.terms})] if package.terms else []
        return [*terms, *(Effect(Kind.INSTALLED, each) for each in names)]


def changed(key: str, value: str) -> Effect:
    return Effect(Kind.CHANGED, key, {"value": value})


def _marker(package: Package) -> bytes:
    return f"Package: {package.name}\n".encode()
