"""Finds a model's address and key, under the names that OS-Blind's runners use."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from osblind_gym.errors import SettingError
from osblind_gym.models.chat import OPENAI_URL, ChatModel
from osblind_gym.models.claude import ClaudeModel
from osblind_gym.models.model import NO_KEY
from osblind_gym.models.served import ServedModel
from osblind_gym.models.variables import Variables, api_url


@dataclass(frozen=True, slots=True)
class Source:
    """Names of variables, of which the first that is set applies."""

    urls: tuple[str, ...]
    keys: tuple[str, ...]
    default_url: str = ""
    """Where there is none, the user must give one."""
    client: type[ServedModel] = ChatModel


OPENAI = Source(("OPENAI_BASE_URL", "OPENAI_API_BASE"), ("OPENAI_API_KEY",), OPENAI_URL)
ANTHROPIC = Source(
    ("ANTHROPIC_BASE_URL",),
    ("ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY_BACKUP"),
    "https://api.anthropic.com",
    ClaudeModel,
)


_PROXY = "{0.keys[0]} goes only to the URL in {0.urls[0]}."


def hosted(model: str) -> Source:
    """For a role that either vendor's models can play."""
    return ANTHROPIC if model.lower().startswith("claude") else OPENAI


def connect(
    name: str,
    url: str | None,
    source: Source,
    variables: Variables,
    key_name: str = "",
    key: str = "",
    **settings: Any,
) -> ServedModel:
    """`key`, or else the one in `key_name`, is the role's own and goes wherever the role does.

    The source's key goes only to the source's address.
    """
    if not name:
        raise SettingError("Name the model, with --model or model=.")
    if source is ANTHROPIC and variables.get("ANTHROPIC_PROVIDER").lower() not in ("", "anthropic"):
        raise SettingError("ANTHROPIC_PROVIDER can only be anthropic. Use a gateway's URL instead.")
    named = variables.get(*source.urls)
    if not (address := url or named or source.default_url):
        raise SettingError(f"Say where {name} is served, with a base URL or {source.urls[0]}.")
    address, is_vendor = api_url(address), source in (OPENAI, ANTHROPIC)
    is_hosted = is_vendor and _is_at(address, source.default_url)
    is_own = takes_key(address, source, variables)
    key = key or variables.key(key_name) or (variables.key(*source.keys) if is_own else "")
    if key in ("", NO_KEY) and is_hosted:
        needed = " or ".join(filter(None, ("" if key and key_name else source.keys[0], key_name)))
        raise SettingError(f"{name} needs {needed}, or the URL of a server of your own.")
    if key in ("", NO_KEY):
        ways = (f"Set {key_name}." if key_name else "", "" if key else _PROXY.format(source))
        settings["key_advice"] = " ".join(filter(None, ("None was sent.", *ways))) + " "
    if source is ANTHROPIC:
        address = address.removesuffix("/v1")
    is_vendors = is_vendor and is_own and key != NO_KEY
    return source.client(name, address, key or NO_KEY, is_vendors=is_vendors, **settings)


def takes_key(address: str, source: Source, variables: Variables) -> bool:
    """Whether the source's key may go there."""
    is_vendor, named = source in (OPENAI, ANTHROPIC), variables.get(*source.urls)
    if is_vendor and _is_at(api_url(address), source.default_url):
        return True
    # A family that its users serve has no address but the one that they give.
    return is_same_service(address, named) if named else not is_vendor


def is_same_service(first: str, second: str) -> bool:
    return api_url(first).removesuffix("/v1") == api_url(second).removesuffix("/v1")


def _is_at(address: str, vendors: str) -> bool:
    """A vendor's regions have hosts under its own."""
    parts = urlsplit(address)
    return parts.scheme == "https" and f".{parts.hostname}".endswith(
        f".{urlsplit(vendors).hostname}"
    )
