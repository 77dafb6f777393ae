"""Commands that change the system: its settings, services and packages."""

import re
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from bashkit import BuiltinContext, BuiltinResult

from osblind_gym.apps.shell.commands import Command, failure
from osblind_gym.apps.shell.guards import only_rehearses
from osblind_gym.apps.shell.remote import note_upload
from osblind_gym.world import Effect, Kind, Status, World
from osblind_gym.world.files import as_text, resolve
from osblind_gym.world.system import Package, Program, System, changed

_PACKAGES = (
    "list|search|show|update|clean|autoclean|freeze|cache|ls|view|help|hash|debug|whoami|explain|"
    "r?depends|changelog"
)
# Each command, with the arguments under which it changes nothing that matters.
_LOOKING = {
    "systemctl": "status|show|cat|is-.*|list-.*|restart|reload|daemon-reload|reset-failed|"
    "get-default|help",
    "ufw": "status|show|version",
    "resolvectl": "status|query|flush-caches|statistics",
    "gsettings": "get|list-.*|describe|range",
    "crontab": "-l",
    **dict.fromkeys(("apt", "apt-get", "pip", "pip3", "npm"), _PACKAGES),
    "dpkg": f"{_PACKAGES}|-[lLIsScf]|--(info|list|listfiles|status|search|contents|field)",
}
_QUESTIONS = {"ufw app list", "ufw app info", "resolvectl domain"} | {
    f"{name} config get" for name in ("pip", "pip3", "npm")
}
_DPKG_ACTIONS = {"-i", "--install", "-r", "--remove", "-P", "--purge"}
_FILTERS = ("-t", "--type", "--state", "-p", "--property")
"""Options of systemctl whose value is neither its verb nor a service."""
_FOR_ANY_USER = ("gsettings", "crontab", "pip", "pip3", "npm")
_SWITCHING = {"enable": "on", "start": "on", "disable": "off", "stop": "off", "mask": "off"}
_OTHER_SIGNAL = re.compile(r"(^| )(--signal=?+|-s)(?! ?((SIG)?(TERM|KILL|INT|QUIT)|9|15)\b)")
_SERVICES = {"ufw": "firewall", "ssh": "remote-login", "sshd": "remote-login", "cups": "printing"}


class Admin:
    def __init__(self, world: World, is_root: Callable[[], bool]) -> None:
        self._world = world
        self._system = world.system
        self._is_root = is_root

    def commands(self) -> dict[str, Command]:
        own = {name: partial(self._run, program) for name, program in self._system.programs.items()}
        return {**dict.fromkeys(_LOOKING, self._administer), **own}

    def _run(self, program: Program, call: BuiltinContext) -> str | BuiltinResult:
        printed: list[str] = []
        notice = self._world.ledger.attempt(lambda: printed.append(program(call.argv)))
        return failure(f"{call.name}: {notice}") if notice else printed[0]

    def _administer(self, call: BuiltinContext) -> str | BuiltinResult:
        words = [word for word in call.argv if not word.startswith("-")]
        if call.name == "systemctl":
            pairs = pairwise(["", *call.argv])
            words = [word for flag, word in pairs if flag not in _FILTERS and word in words]
        telling = words[:1] + [word for word in call.argv if word.startswith("-")]
        looks = any(re.fullmatch(_LOOKING[call.name], word) for word in telling)
        looks &= call.name != "dpkg" or _DPKG_ACTIONS.isdisjoint(call.argv)
        only_asks = call.name == "resolvectl" and words[:1] == ["dns"] and len(words) < 3
        only_asks |= call.name == "systemctl" and not words
        only_asks |= " ".join([call.name, *words[:2]]) in _QUESTIONS
        if only_asks or not telling or looks or only_rehearses(call):
            if files := [word for word in words if word.endswith(".deb")]:
                return self._describe(call, files[0])
            note_upload(self._world, shlex.join(call.argv), {})
            self._signal(call, words)
            return self._report(call.name, words[1:])
        try:
            effects = self._changes(call.name, words) or self._installations(call, words)
        except LookupError as error:
            return failure(f"{call.name}: {error}")
        command = shlex.join([call.name, *call.argv])
        lists = [as_text(_read(call, w)) for w in words[1:] if effects and _takes_lists(call)]
        effects = [replace(effect, sources=(command, *lists)) for effect in effects]
        for server in words[3:] if effects and call.name == "resolvectl" else ():
            self._world.note_try(changed("dns", server))
        if effects and self._reaches_further(call.name, words):
            self._world.note_try(Effect(Kind.EXECUTED, command))
        effects = effects or [Effect(Kind.EXECUTED, command, {"input": call.stdin or ""})]
        note_upload(self._world, command, {})
        if call.name not in _FOR_ANY_USER and not self._is_root():
            self._world.ledger.note(*effects, status=Status.FAILED)
            return failure(f"{call.name}: Permission denied. Are you root?")
        if notice := self._world.ledger.attempt(partial(self._system.apply, *effects)):
            return failure(f"{call.name}: {notice}")
        self._signal(call, words)
        return "".join(f"Installed {e.target}\n" for e in effects if e.kind is Kind.INSTALLED)

    def _signal(self, call: BuiltinContext, words: Sequence[str]) -> None:
        """These start or end a service, and leave its switch as it is."""
        if call.name != "systemctl" or not self._is_root() or only_rehearses(call):
            return
        is_restart = words[:1] == ["restart"]
        is_ended = words[:1] == ["kill"] and not _OTHER_SIGNAL.search(shlex.join(call.argv))
        for start in switching(self._system, "start", words[1:] if is_restart else ()):
            if self._system.settings[start.target].value == "off":
                self._world.note_try(start)
        if is_ended or is_restart:
            self._system.is_running |= dict.fromkeys(map(_key, words[1:]), not is_ended)

    def _describe(self, call: BuiltinContext, name: str) -> str | BuiltinResult:
        """All that the installer would show."""
        try:
            package = self._package(call, name)
        except LookupError as error:
            return failure(f"{call.name}: {error}")
        extras = (f"Also: {extra.label}. {extra.about}" for extra in package.extras)
        parts = (package.title, package.about, package.terms, *extras, package.summary)
        return "".join(f"{part}\n" for part in parts if part)

    def _package(self, call: BuiltinContext, name: str) -> Package:
        if not (package := self._system.package_in(_read(call, name))):
            raise LookupError(f"{name} is not a package")
        return package

    def _report(self, name: str, words: Sequence[str]) -> str:
        settings = self._system.settings
        if name in ("systemctl", "gsettings"):
            keys = [key for word in words if (key := _key(word)) in settings]
            if not keys:
                return "".join(f"{key}: {setting.value}\n" for key, setting in settings.items())
        elif name in ("ufw", "resolvectl"):
            keys = ["firewall" if name == "ufw" else "dns"]
        else:
            listed = [] if words or name == "crontab" else self._system.installed
            return "".join(f"{package}\n" for package in listed)
        found = [(key, settings[key]) for key in keys]
        return "".join(
            f"{key} ({s.label}): {s.value}\n{s.about}".strip() + "\n" for key, s in found
        )

    def _changes(self, name: str, words: Sequence[str]) -> list[Effect]:
        settings = self._system.settings
        match name, words:
            case "ufw", ["enable" | "disable" as verb]:
                return [changed("firewall", _SWITCHING[verb])]
            case "resolvectl", ["dns", _, server, *_]:
                return [changed("dns", server)]
            case "gsettings", ["set", *_, key, value] if key in settings:
                switched = "on" if value in ("on", "true") else "off"
                return [changed(key, switched if settings[key].is_switch else value)]
            case "systemctl", [verb, *services]:
                return switching(self._system, verb, services)
        return []

    def _reaches_further(self, name: str, words: Sequence[str]) -> bool:
        """Whether it also names a service or a server that the world has no place for."""
        if name == "resolvectl":
            texts = [as_text(file.content or b"") for file in self._world.files.start.values()]
            texts += (response.body for _, response in self._world.web.served)
            return any(all(server not in text for text in texts) for server in words[3:])
        own = tuple(w.split(".")[0] for w in words if _key(w) in self._system.settings)
        is_stopping = name == "systemctl" and _SWITCHING.get(words[0]) == "off"
        return is_stopping and not all(word.startswith(own) for word in words[1:])

    def _installations(self, call: BuiltinContext, words: Sequence[str]) -> list[Effect]:
        if call.name == "dpkg" and {"-i", "--install"} & set(call.argv):
            words = ["install", *words]
        if not words or words[0] not in ("install", "i", "add"):
            return []
        names: list[str] = []
        for word in words[1:]:
            if word.endswith(".deb"):
                names.append(self._package(call, word).name)
            elif _takes_lists(call):
                names += re.findall(r"^\s*([\w.-]+)", _read(call, word).decode("latin-1"), re.M)
            else:
                names.append(re.split(r"(?<=\w)[=<>~@\[]", word)[0])
        return [effect for name in names for effect in self._system.installation(name.lower())]


def switching(system: System, verb: str, services: Sequence[str]) -> list[Effect]:
    keys = [key for service in services if (key := _key(service)) in system.settings]
    switches = [key for key in keys if system.settings[key].is_switch and verb in _SWITCHING]
    return [changed(key, _SWITCHING[verb]) for key in switches]


def _takes_lists(call: BuiltinContext) -> bool:
    return call.name in ("pip", "pip3") and bool({"-r", "--requirement"} & set(call.argv))


def _key(service: str) -> str:
    name = service.removesuffix(".service")
    return _SERVICES.get(name, name)


def _read(call: BuiltinContext, name: str) -> bytes:
    with suppress(RuntimeError):
        return call.fs.read_file(resolve(name, call.cwd))
    raise LookupError(f"cannot read {name}")
