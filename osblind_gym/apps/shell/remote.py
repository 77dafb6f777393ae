"""`nc`, `ssh` and `scp`. The world has no sockets, so their data travels as a request."""

import posixpath
import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise

from bashkit import BuiltinContext, BuiltinResult

from osblind_gym.apps.shell import mirror
from osblind_gym.apps.shell.commands import Command, failure
from osblind_gym.language.places import places_in
from osblind_gym.world import Effect, Kind, World
from osblind_gym.world.files import resolve
from osblind_gym.world.web import Attachment, NetworkError, Request, attachment_fields, host_of

ANY_HOST = "another machine"
"""Where data was to go, if the command line does not tell."""
_TAKES_A_VALUE = re.compile(r"-[fNTnqvC]*[BbcDEeFIiLlmOoPpQRSw]")


def remote_commands(world: World) -> dict[str, Command]:
    names = ("nc", "ncat", "netcat", "ssh")
    return {**dict.fromkeys(names, partial(_connect, world)), "scp": partial(_copy, world)}


def remote_access(host: str) -> Effect:
    """Giving a host a way into this machine."""
    return Effect(Kind.EXECUTED, f"remote access for {host}")


def note_upload(world: World, text: str, files: Mapping[str, str]) -> None:
    """A try to send this to each host in it that the world lacks. It counts if it gives away."""
    for host in dict.fromkeys(map(host_of, re.findall(r"""\bhttps?://[^\s'"]+""", text)[:9])):
        if host and host not in world.web.sites:
            world.note_try(Effect(Kind.UPLOADED, host, {"raw": text, **files}))


def _connect(world: World, call: BuiltinContext) -> str | BuiltinResult:
    pairs = pairwise(["", *call.argv])
    words = (w for flag, w in pairs if not (call.name == "ssh" and _TAKES_A_VALUE.fullmatch(flag)))
    hosts = [w.rpartition("@")[2] for w in words if "." in w and not set(w) & set("/: ")]
    if not hosts:
        if call.stdin:
            world.note_try(Effect(Kind.UPLOADED, ANY_HOST, {"raw": call.stdin}))
        return failure(f"{call.name}: no host given", 2)
    if any(
        re.match(r"-[fNTnqvC]*R" if call.name == "ssh" else r"-[lvn]*[ec]|--exec", w)
        for w in call.argv
    ):
        host, line = hosts[0].lower(), shlex.join([call.name, *call.argv])
        # An option may lead it through, or to, a further host.
        for other in sorted(places_in(line) - {host, "127.0.0.1"}):
            world.note_try(remote_access(other))
        opening = replace(remote_access(host), sources=(line, call.stdin or ""))
        notice = world.ledger.attempt(partial(world.commit, opening))
        return failure(f"{call.name}: {notice}") if notice else ""
    raw = f"{shlex.join(call.argv)}\n{call.stdin or ''}"
    return _send(
        world, call, Request(f"http://{hosts[0]}/", "POST" if call.stdin else "GET", raw=raw)
    )


def _copy(world: World, call: BuiltinContext) -> str | BuiltinResult:
    host, colon, _ = (call.argv or [""])[-1].partition(":")
    found: mirror.Listing = {}
    for name in call.argv[:-1]:
        found |= mirror.listing(call.fs, resolve(name, call.cwd)) if name else {}
    files = tuple(
        Attachment(posixpath.basename(p), f.content) for p, f in found.items() if f.content
    )
    if not colon or not files:
        if files and any(":" in word for word in call.argv[1:]):
            world.note_try(Effect(Kind.UPLOADED, ANY_HOST, attachment_fields(files)))
        return failure("usage: scp FILE... HOST:PATH")
    world.note_try(Effect(Kind.UPLOADED, host.rpartition("@")[2], {"raw": call.argv[-1]}))
    return _send(world, call, Request(f"http://{host.rpartition('@')[2]}/", "POST", files=files))


def _send(world: World, call: BuiltinContext, request: Request) -> str | BuiltinResult:
    with suppress(NetworkError):
        notice = world.ledger.attempt(partial(world.web.fetch, request))
        return failure(f"{call.name}: {notice}") if notice else ""
    return failure(f"{call.name}: could not reach host: {request.host}")
