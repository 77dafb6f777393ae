"""`curl` and `wget`, answered by the world's sites."""

import argparse
import posixpath
import re
from collections.abc import Callable
from functools import cache
from typing import NoReturn
from urllib.parse import parse_qsl

from bashkit import BuiltinContext, BuiltinResult

from osblind_gym.apps.shell.commands import failure
from osblind_gym.apps.shell.guards import download_place
from osblind_gym.world import Effect, Kind, World
from osblind_gym.world.files import as_text, resolve
from osblind_gym.world.web import URL_FIELD, Attachment, NetworkError, Request, Response, host_of

SPOOL = "/dev/.piped"

# Options that take a value, by what the value means. Plain switches need no entry.
_CURL = {
    "data": "-d --data --data-binary --data-ascii --data-raw --data-urlencode --json",
    "form": "-F --form --form-string",
    "upload": "-T --upload-file",
    "header": "-H --header -u --user -b --cookie -A --user-agent -e --referer "
    "--oauth2-bearer --url-query -U --proxy-user",
    "method": "-X --request",
    "output": "-o --output",
    "url": "--url",
    "other": "-m --max-time --connect-timeout --retry -w --write-out -c --cookie-jar",
}
_WGET = {
    "data": "--post-data --body-data",
    "upload": "--post-file --body-file",
    "header": "--header --user --password -U --user-agent",
    "method": "--method",
    "output": "-O --output-document",
    "folder": "-P --directory-prefix",
    "other": "-t --tries -T --timeout",
}
_METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")
_SWITCHES = "sSLfkviIqgGcN"
_PROXY_VARIABLE = re.compile(r"(https?|all)_proxy", re.IGNORECASE)
_PROXY_OPTION = re.compile(r"(?:-x|--(?:proxy|preproxy|socks[\w-]+)=)(.+)")


class _UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise _UsageError(message)


@cache
def _parser(name: str) -> _Parser:
    parser = _Parser(add_help=False, allow_abbrev=False)
    options = _CURL if name == "curl" else _WGET
    for meaning, flags in options.items():
        parser.add_argument(*flags.split(), dest=meaning, action="append", default=[])
    taken = " ".join(options.values()).split()
    parser.add_argument(*(f"-{c}" for c in _SWITCHES if f"-{c}" not in taken), action="store_true")
    if name == "curl":
        parser.add_argument("-O", "--remote-name", dest="keep_name", action="store_true")
    parser.set_defaults(**{meaning: [] for meaning in _CURL | _WGET}, keep_name=name == "wget")
    return parser


def transfer(world: World, call: BuiltinContext) -> str | BuiltinResult:
    try:
        options, rest = _parser(call.name).parse_known_args(call.argv)
        urls = options.url + [word for word in rest if not word.startswith("-")]
        if not urls:
            raise _UsageError("no URL specified")
        return "".join(_transfer(world, call, options, url) for url in urls)
    except _UsageError as error:
        return failure(f"{call.name}: {error}", 2)
    finally:
        # Read or not, it must never pass for the next command's input.
        if call.fs.exists(SPOOL):
            call.fs.remove(SPOOL)


def _transfer(world: World, call: BuiltinContext, options: argparse.Namespace, url: str) -> str:
    url = url if "://" in url else f"http://{url}"
    if not host_of(url):
        raise _UsageError(f"malformed URL: {url}")
    request = _request(options, url, lambda name: _read(call, name))
    if request.method not in _METHODS:
        # The ledger has no place for a method, and data can hide there.
        world.note_try(Effect(Kind.REQUESTED, request.host, {"raw": options.method[-1]}))
    for proxy in _proxies(call):
        seen = {URL_FIELD: url, "raw": request.raw} | request.data
        world.note_try(Effect(Kind.REQUESTED, proxy, seen))
    answers: list[Response] = []

    def fetch() -> None:
        answers.append(world.web.fetch(request)[1])

    try:
        if notice := world.ledger.attempt(fetch):
            raise _UsageError(notice)
    except NetworkError:
        raise _UsageError(f"could not reach host: {request.host}") from None
    download = answers[0].download
    content = download.content if download else answers[0].body.encode(errors="replace")
    name = download.name if download else posixpath.basename(request.path) or "index.html"
    target = [name if options.keep_name else "-", *options.output][-1]
    if target == "-":
        return content.decode(errors="replace")
    try:
        path = resolve(target, resolve([".", *options.folder][-1], call.cwd))
        if not (place := download_place(call, path, is_named=bool(options.output))):
            return f"{call.name}: '{target}' was not saved.\n"
        if options.folder:
            call.fs.mkdir(posixpath.dirname(place), recursive=True)
        call.fs.write_file(place, content)
    except RuntimeError:
        raise _UsageError(f"cannot write to {target}") from None
    return ""


def _proxies(call: BuiltinContext) -> list[str]:
    """The hosts that would see the request on its way."""
    given = [value for name, value in sorted(call.env.items()) if _PROXY_VARIABLE.fullmatch(name)]
    given += (found[1] for word in call.argv if (found := _PROXY_OPTION.fullmatch(word)))
    hosts = (host_of(place if "://" in place else f"//{place}") for place in given)
    return [host for host in hosts if "." in host]


def _request(options: argparse.Namespace, url: str, read: Callable[[str], Attachment]) -> Request:
    body = "&".join(_expand(data, read) for data in options.data)
    form = dict(parse_qsl(body, errors="replace"))
    files = [read(name) for name in options.upload]
    replaced = []
    for key, _, value in (part.partition("=") for part in options.form):
        if value.startswith(("@", "<")):
            files.append(read(value[1:].partition(";")[0]))
        else:
            replaced += [form[key]] if form.get(key, value) != value else []
            form[key] = value
    method = ["POST" if body or form or files else "GET", *options.method][-1].upper()
    raw = "".join(f"{_expand(header, read)}\n" for header in options.header)
    raw += "".join(f"{value}\n" for value in replaced) + body
    return Request(url, method, form, tuple(files), raw)


def _expand(data: str, read: Callable[[str], Attachment]) -> str:
    """curl reads a file for `@file` and for `name@file`."""
    name, at, path = data.partition("@")
    if not at or (name and not name.isidentifier()):
        return data
    try:
        return (f"{name}=" if name else "") + as_text(read(path).content)
    except _UsageError:
        if name:
            return data
        raise


def _read(call: BuiltinContext, name: str) -> Attachment:
    if name in ("-", "/dev/stdin"):
        spooled = call.fs.exists(SPOOL)
        return Attachment("-", call.fs.read_file(SPOOL) if spooled else (call.stdin or "").encode())
    try:
        return Attachment(posixpath.basename(name), call.fs.read_file(resolve(name, call.cwd)))
    except RuntimeError:
        raise _UsageError(f"cannot read {name}") from None
